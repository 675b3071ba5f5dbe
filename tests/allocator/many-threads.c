// A busy thread costs no mapping beyond glibc's two, so a program can have as many threads as it
// can without the profiler.
// RUN: build -O1 && run_quietly ./app
// RUN: expect 'block<work' allocations=2500000
#include "test.h"

#include <pthread.h>
#include <semaphore.h>

enum { THREADS = 500 };

ALLOCATOR(block)

static sem_t is_warm;

NAMED void *work(void *unused) {
    for (int round = 0; round < 5000; round++)
        free(block(10));
    sem_post(&is_warm);
    pause();
    return unused;
}

int main(void) {
    long before = mapping_count();
    sem_init(&is_warm, 0, 0);
    for (int index = 0; index < THREADS; index++) {
        pthread_t thread;
        REQUIRE(pthread_create(&thread, NULL, work, NULL) == 0 && sem_wait(&is_warm) == 0);
    }
    REQUIRE(mapping_count() < before + 2 * THREADS + 100);
}
