/* Orders many items by one number, in linear time. */
#ifndef MEMPROF_TOOLS_RANKING_H
#define MEMPROF_TOOLS_RANKING_H

#include "base/memory.h"

struct ranked {
    uint64_t key;
    size_t item;
};

typedef VECTOR(struct ranked) ranking;

/* The greatest key first; equal keys keep their order. */
void ranking_sort(ranking *entries);

/* Numbers that are not negative rank as their bits do. */
static inline uint64_t ranking_key_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

#endif
