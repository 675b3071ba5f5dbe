#include "base/ranking.h"

#include <stdlib.h>

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };

/* A radix sort that skips the digits in which all keys agree. With qsort_r, a report on 100,000
 * contexts takes twice as long. */
void ranking_sort(ranking *entries) {
    struct ranked *spare = resize_array(NULL, entries->capacity, sizeof *spare);
    uint64_t varying_bits = 0;
    for (size_t index = 0; index < entries->count; index++)
        varying_bits |= entries->items[index].key ^ entries->items[0].key;
    for (unsigned shift = 0; shift < 64; shift += DIGIT_BITS) {
        if ((varying_bits >> shift) % DIGITS == 0)
            continue;
        struct ranked *from = entries->items;
        size_t ends[DIGITS] = {0};
        for (size_t index = 0; index < entries->count; index++)
            ends[(~from[index].key >> shift) % DIGITS]++;
        for (size_t digit = 1; digit < DIGITS; digit++)
            ends[digit] += ends[digit - 1];
        for (size_t index = entries->count; index-- > 0;)
            spare[--ends[(~from[index].key >> shift) % DIGITS]] = from[index];
        entries->items = spare;
        spare = from;
    }
    free(spare);
}
