#include "profile/totals.h"

#define TOTALS_ROW(name, rule, recorder, ...) {#name, MERGE_##rule, RECORDED_BY_##recorder},
const struct total_field total_fields[TOTAL_COUNT] = {MEMPROF_FIGURES(TOTALS_ROW)};

uint64_t capped_sum(uint64_t a, uint64_t b) {
    return a + b < a ? UINT64_MAX : a + b;
}

uint64_t capped_product(uint64_t a, uint64_t b) {
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

uint64_t capped_whole(double value) {
    return value < 0x1p64 ? (uint64_t)value : UINT64_MAX;
}

void totals_add(struct totals *into, const struct totals *from) {
    /* Totals without blocks, such as a child's accesses to inherited ones, have no minima. */
    bool had_blocks = into->allocations > 0;
#pragma GCC unroll 32
    for (enum total field = 0; field < TOTAL_COUNT; field++) {
        uint64_t a = totals_get(into, field);
        uint64_t b = totals_get(from, field);
        if (total_fields[field].rule == MERGE_SUM)
            totals_set(into, field, capped_sum(a, b));
        else if (total_fields[field].rule == MERGE_MOST
                     ? b > a
                     : from->allocations > 0 && (!had_blocks || b < a))
            totals_set(into, field, b);
    }
}
