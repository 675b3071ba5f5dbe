/* What is known about a context's blocks, in a form that adds up in any order. */
#ifndef MEMPROF_TOOLS_TOTALS_H
#define MEMPROF_TOOLS_TOTALS_H

#include <stdbool.h>
#include <stdint.h>

/* X(name, how it merges, who records it). The names are JSON's keys, and this is their order in a
 * merged file, so new ones go at the end. */
#define TOTALS_FIELDS(X)                                                                           \
    X(allocations, SUM, ANY)                                                                       \
    X(bytes, SUM, ANY)                                                                             \
    X(min_size, LEAST, ANY)                                                                        \
    X(max_size, MOST, ANY)                                                                         \
    X(accesses, SUM, COUNTING)                                                                     \
    X(min_accesses, LEAST, COUNTING)                                                               \
    X(max_accesses, MOST, COUNTING)                                                                \
    X(child_accesses, SUM, COUNTING) /* the part of `accesses` that forked children made */        \
    X(lifetime_us, SUM, ANY)                                                                       \
    X(min_lifetime_us, LEAST, ANY)                                                                 \
    X(max_lifetime_us, MOST, ANY)                                                                  \
    X(byte_ms, SUM, ANY)                                                                           \
    X(lifetime_density, SUM,                                                                       \
      COUNTING)                    /* LLVM's: accesses per 100 bytes and second, block by block */ \
    X(unmeasured_blocks, SUM, ANY) /* whose accesses are not counted, or not all */                \
    X(samples, SUM, ANY)           /* the blocks that were really recorded */                      \
    X(migrated, SUM, OURS)                                                                         \
    X(temporary, SUM, OURS)                                                                        \
    X(live_blocks, SUM, OURS)                                                                      \
    X(live_bytes, SUM, OURS)                                                                       \
    X(peak_bytes, SUM, OURS)                                                                       \
    X(reads, SUM, FIELDS)                                                                          \
    X(writes, SUM, FIELDS)                                                                         \
    X(field_accesses, SUM, FIELDS) /* the part of `accesses` that those two cover */               \
    X(reallocations, SUM, FIELDS)

#define TOTALS_MEMBER(name, rule, recorder) uint64_t name;
struct totals {
    TOTALS_FIELDS(TOTALS_MEMBER)
};

#define TOTALS_INDEX(name, rule, recorder) TOTAL_##name,
enum total { TOTALS_FIELDS(TOTALS_INDEX) TOTAL_COUNT };

extern const struct total_field {
    const char *name;
    enum { MERGE_SUM, MERGE_LEAST, MERGE_MOST } rule;
    enum { RECORDED_BY_ANY, RECORDED_BY_OURS, RECORDED_BY_COUNTING, RECORDED_BY_FIELDS } recorder;
} total_fields[TOTAL_COUNT];

static inline uint64_t totals_get(const struct totals *totals, enum total field) {
    return ((const uint64_t *)totals)[field];
}

static inline void totals_set(struct totals *totals, enum total field, uint64_t value) {
    ((uint64_t *)totals)[field] = value;
}

/* These stop at UINT64_MAX. */
uint64_t capped_sum(uint64_t a, uint64_t b);
uint64_t capped_product(uint64_t a, uint64_t b);
uint64_t capped_whole(double value);

void totals_add(struct totals *into, const struct totals *from);

/* 0 if there is nothing to divide by. */
static inline double ratio(uint64_t amount, uint64_t base) {
    return base ? (double)amount / (double)base : 0;
}

static inline double totals_accesses_per_byte(const struct totals *totals) {
    return ratio(totals->accesses, totals->bytes);
}

#endif
