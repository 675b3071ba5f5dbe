/* sharing MODE THREADS: threads that allocate from one context, with the same work in all.
 * In mode "own" each frees its own blocks; in "pass" odd threads free what even ones allocate. */
#include "workload.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

enum { MAX_THREADS = 64, ALL_BLOCKS = 8000000, SLOTS = 1024 };

struct worker {
    _Alignas(128) char *_Atomic slots[SLOTS];
    long count;
    long checksum;
};

static char *make_block(uint64_t *state) {
    char *block = malloc(16 + next_random(state) % 240);
    *block = 1;
    return block;
}

static long use_and_free(char *block) {
    long value = block ? *block : 0;
    free(block);
    return value;
}

static void *churn(void *argument) {
    struct worker *worker = argument;
    char *blocks[SLOTS] = {0};
    uint64_t state = 1;
    for (long index = 0; index < worker->count + SLOTS; index++) {
        worker->checksum += use_and_free(blocks[index % SLOTS]);
        blocks[index % SLOTS] = index < worker->count ? make_block(&state) : NULL;
    }
    return NULL;
}

static void *produce(void *argument) {
    struct worker *worker = argument;
    uint64_t state = 1;
    for (long index = 0; index < worker->count; index++) {
        while (atomic_load_explicit(&worker->slots[index % SLOTS], memory_order_relaxed))
            sched_yield();
        atomic_store_explicit(&worker->slots[index % SLOTS], make_block(&state),
                              memory_order_release);
    }
    return NULL;
}

static void *consume(void *argument) {
    struct worker *worker = argument;
    char *_Atomic *slots = worker[-1].slots;
    for (long index = 0; index < worker->count; index++) {
        while (!atomic_load_explicit(&slots[index % SLOTS], memory_order_relaxed))
            sched_yield();
        worker->checksum += use_and_free(atomic_exchange(&slots[index % SLOTS], NULL));
    }
    return NULL;
}

int main(int argument_count, char **arguments) {
    static struct worker workers[MAX_THREADS];
    pthread_t threads[MAX_THREADS];
    long count = argument_count == 3 ? strtol(arguments[2], NULL, 10) : 0, checksum = 0;
    if (count < 1 || count > MAX_THREADS)
        return 2;
    int passes = strcmp(arguments[1], "pass") == 0;
    if (passes && count % 2)
        return 2;
    for (long index = 0; index < count; index++) {
        workers[index].count = ALL_BLOCKS / (passes ? count / 2 : count);
        void *(*role)(void *) = index % 2 ? consume : produce;
        if (pthread_create(&threads[index], NULL, passes ? role : churn, &workers[index]) != 0)
            return 1;
    }
    for (long index = 0; index < count; index++) {
        pthread_join(threads[index], NULL);
        checksum += workers[index].checksum;
    }
    printf("%ld\n", checksum);
}
