// In atomic mode two threads on one block lose no count, in code or in libc, and the profile says
// which mode it was made in.
// ALSO-ON: aarch64, with each page size
// RUN: build -O2 -fmemprof-update=atomic && run_quietly ./app
// RUN: expect shared accesses=$((2 * 1000000 * (1 + 2 + 3)))
// RUN: expect '\(run\)' update_modes=2 threads=1
// RUN: build -O2 && run_quietly ./app
// RUN: expect '\(run\)' update_modes=1
#include "test.h"

#include <pthread.h>

ALLOCATOR(shared)

static pthread_barrier_t start;

static void *work(void *block) {
    pthread_barrier_wait(&start);
    for (int round = 0; round < 1000000; round++) {
        touch(block, 1);
        __atomic_fetch_add((long *)block + 1, 1, __ATOMIC_RELAXED);
        __atomic_load_n((long *)block + 1, __ATOMIC_SEQ_CST);
        memset((char *)block + 16, 0, OPAQUE((size_t)24));
    }
    return NULL;
}

int main(void) {
    char *block = shared(64);
    pthread_t other;
    pthread_barrier_init(&start, NULL, 2);
    REQUIRE(pthread_create(&other, NULL, work, block) == 0);
    work(block);
    pthread_join(other, NULL);
    free(block);
}
