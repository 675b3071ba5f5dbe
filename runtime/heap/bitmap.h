/* Runs of bits in an array of words. */
#ifndef MEMPROF_HEAP_BITMAP_H
#define MEMPROF_HEAP_BITMAP_H

#include "base/compiler.h"

/* The index of the first bit with this value at or after `from`, or else `bit_count`, which is a
 * multiple of 64. */
static inline size_t bitmap_next(const uint64_t *words, size_t bit_count, size_t from, bool value) {
    for (; from < bit_count; from = align_up(from + 1, 64)) {
        uint64_t rest = (value ? words[from / 64] : ~words[from / 64]) >> (from % 64);
        if (rest)
            return from + (size_t)__builtin_ctzll(rest);
    }
    return bit_count;
}

/* The start of the first run of `length` set bits, or else `bit_count`. */
static inline size_t bitmap_find_run(const uint64_t *words, size_t bit_count, size_t length) {
    size_t start = bitmap_next(words, bit_count, 0, true);
    while (start < bit_count) {
        size_t end = bitmap_next(words, bit_count, start, false);
        if (end - start >= length)
            break;
        start = bitmap_next(words, bit_count, end, true);
    }
    return start;
}

/* By runs, which are few. The builtin would call into libgcc. */
static inline size_t count_bits(uint64_t word) {
    size_t count = 0;
    for (size_t start, end = 0; (start = bitmap_next(&word, 64, end, true)) < 64;
         count += end - start)
        end = bitmap_next(&word, 64, start, false);
    return count;
}

/* For invariant checks. */
static inline size_t bitmap_count(const uint64_t *words, size_t bit_count) {
    size_t count = 0;
    for (size_t word = 0; word < bit_count / 64; word++)
        count += (size_t)__builtin_popcountll(words[word]);
    return count;
}

/* Returns the number of bits that changed. */
static inline size_t bitmap_assign(uint64_t *words, size_t start, size_t length, bool value) {
    size_t changed = 0;
    while (length > 0) {
        size_t part = min_u64(length, 64 - start % 64);
        uint64_t mask = (UINT64_MAX >> (64 - part)) << (start % 64);
        uint64_t flips = (value ? ~words[start / 64] : words[start / 64]) & mask;
        words[start / 64] ^= flips;
        changed += count_bits(flips);
        start += part;
        length -= part;
    }
    return changed;
}

#endif
