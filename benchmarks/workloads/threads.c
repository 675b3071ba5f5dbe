/* 2,000 threads at once, each with a few blocks of several sizes. */
#include "workload.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum { MAX_THREADS = 2000, BLOCKS = 24 };

static pthread_barrier_t all_started;

static void *work(void *unused) {
    void *volatile blocks[BLOCKS];
    for (size_t index = 0; index < BLOCKS; index++) {
        size_t size = (size_t)16 << index % 8;
        blocks[index] = memset(malloc(size), 1, size);
    }
    pthread_barrier_wait(&all_started);
    for (size_t index = 0; index < BLOCKS; index++)
        free(blocks[index]);
    return unused;
}

int main(int argument_count, char **arguments) {
    static pthread_t threads[MAX_THREADS];
    long count = scaled(argument_count, arguments, MAX_THREADS);
    if (count > MAX_THREADS || pthread_barrier_init(&all_started, NULL, (unsigned)count) != 0)
        return 1;
    for (long index = 0; index < count; index++)
        if (pthread_create(&threads[index], NULL, work, NULL) != 0)
            return 1;
    for (long index = 0; index < count; index++)
        pthread_join(threads[index], NULL);
    printf("%ld\n", count);
}
