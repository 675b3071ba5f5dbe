// Threads with a few blocks in each heap cost little memory and few mappings, also as they come and
// go.
// RUN: memprof-clang -fmemprof-layout -O1 -I"$tests/support" "$source" -o app
// RUN: run_quietly ./app 4 && run_quietly ./app 500
#include "hints.h"

#include <pthread.h>

static pthread_barrier_t barrier;

static void *work(void *unused) {
    for (unsigned heap = 0; heap < HEAP_COUNT; heap++) {
        use_heap(heap);
        char *block = malloc(64);
        touch(block, 1);
        REQUIRE(is_in_heap(block, heap));
    }
    use_heap(ORDINARY);
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
    return unused;
}

int main(int argument_count, char **arguments) {
    REQUIRE(argument_count == 2);
    long count = strtol(arguments[1], NULL, 10);
    pthread_barrier_init(&barrier, NULL, (unsigned)count + 1);
    long first_kib = resident_kib(), first_mappings = mapping_count();
    for (long wave = 0; wave < 2000 / count; wave++) {
        pthread_t threads[count];
        for (long index = 0; index < count; index++)
            REQUIRE(pthread_create(&threads[index], NULL, work, NULL) == 0);
        pthread_barrier_wait(&barrier);
        long kib = resident_kib() - first_kib, mappings = mapping_count() - first_mappings;
        printf("%ld KiB, %ld mappings\n", kib, mappings);
        /* A huge page is 2048 KiB, and a stack with its guard is two mappings. */
        REQUIRE(kib < 6000 + 200 * count && mappings < 200 + 3 * count);
        pthread_barrier_wait(&barrier);
        for (long index = 0; index < count; index++)
            pthread_join(threads[index], NULL);
    }
}
