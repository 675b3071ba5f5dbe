// Each context's bytes at the heap's peak, within 10% of that peak: for heaps small and large, one
// block or many, one thread or several, and a peak at the very end.
// RUN: build -O1
// RUN: near() { \
// RUN:     expect "$1" "peak_bytes>=$(($2 - $3 / 10))" "peak_bytes<=$2" && \
// RUN:     expect '.*' "peak_bytes>=$(($3 * 9 / 10))"; \
// RUN: }
// RUN: for case in '10 100 1' '100 50000 1' '20000000 1 1' '200 2000 16'; do \
// RUN:     run_quietly ./app $case; \
// RUN:     total=$((${case// /*})); \
// RUN:     near highest $total $total; \
// RUN:     expect 'earlier|later' peak_bytes=0; \
// RUN:     expect base peak_bytes=16; \
// RUN: done
// RUN: run_quietly ./app 100 1000 1 keep && expect highest peak_bytes=100000 live_bytes=100000
#include "test.h"

#include <pthread.h>

ALLOCATOR(base)
ALLOCATOR(earlier)
ALLOCATOR(highest)
ALLOCATOR(later)

static size_t size, count;
static bool keeps;
static pthread_barrier_t together;

static void phase(char *(*allocate)(size_t), size_t block_size, bool frees) {
    char *list = NULL;
    for (size_t index = 0; index < count; index++) {
        char *block = allocate(block_size);
        memcpy(block, &list, sizeof list);
        list = block;
    }
    pthread_barrier_wait(&together);
    while (frees && list) {
        char *block = list;
        memcpy(&list, block, sizeof list);
        free(block);
    }
    pthread_barrier_wait(&together);
}

static void *work(void *unused) {
    phase(earlier, size * 8 / 10, true);
    phase(highest, size, !keeps);
    if (!keeps)
        phase(later, size * 8 / 10, true);
    return unused;
}

int main(int argument_count, char **arguments) {
    size = strtoul(arguments[1], NULL, 10);
    count = strtoul(arguments[2], NULL, 10);
    unsigned thread_count = (unsigned)strtoul(arguments[3], NULL, 10);
    keeps = argument_count > 4;
    base(16);
    pthread_t threads[16];
    pthread_barrier_init(&together, NULL, thread_count);
    for (unsigned index = 1; index < thread_count; index++)
        REQUIRE(pthread_create(&threads[index], NULL, work, NULL) == 0);
    work(NULL);
    for (unsigned index = 1; index < thread_count; index++)
        pthread_join(threads[index], NULL);
}
