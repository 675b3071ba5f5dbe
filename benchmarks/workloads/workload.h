/* What the workloads share. Each takes one argument, its scale in percent, does the same work on
 * every run, and prints a checksum. */
#ifndef MEMPROF_BENCHMARKS_WORKLOAD_H
#define MEMPROF_BENCHMARKS_WORKLOAD_H

#include <stdint.h>
#include <stdlib.h>

static inline long scaled(int argument_count, char **arguments, long full_amount) {
    long percent = argument_count > 1 ? strtol(arguments[1], NULL, 10) : 100;
    long amount = full_amount * percent / 100;
    return amount > 0 ? amount : 1;
}

static inline uint32_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33);
}

#endif
