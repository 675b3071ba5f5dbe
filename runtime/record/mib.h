/* A MemInfoBlock (MIB): the statistics of one context's blocks. A zeroed MIB is empty.
 *
 * Counts, sums, minima and maxima are the same in whatever order MIBs are merged. The three counts
 * that compare a block with the one before it are not. */
#ifndef MEMPROF_RECORD_MIB_H
#define MEMPROF_RECORD_MIB_H

#include "base/clock.h"

#include <memprof/figures.h>

/* When and where a block began and ended. */
struct block_life {
    uint64_t allocated_ticks;
    uint64_t freed_ticks;
    uint32_t allocated_cpu;
    uint32_t freed_cpu;
};

/* X(name, merging): what a MIB holds beside the figures of <memprof/figures.h>. Times are in ticks,
 * whose length is known only at the end. The others are for stock's formats alone. */
#define MIB_OWN_FIELDS(X)                                                                          \
    X(lifetime_ticks, WIDE_SUM)                                                                    \
    X(byte_ticks, WIDE_SUM)                                                                        \
    X(min_lifetime_ticks, LEAST)                                                                   \
    X(max_lifetime_ticks, MOST)                                                                    \
    X(density, SUM) /* accesses per 100 bytes */                                                   \
    X(min_density, LEAST)                                                                          \
    X(max_density, MOST)                                                                           \
    X(min_lifetime_density, LEAST)                                                                 \
    X(max_lifetime_density, MOST)                                                                  \
    X(lifetime_overlaps, PAIRS)                                                                    \
    X(same_allocation_cpu, PAIRS)                                                                  \
    X(same_free_cpu, PAIRS)

/* Expands MIB_FIELD(name, merging), which the user defines, for every field. */
#define MIB_FIELDS MEMPROF_FIGURES(MIB_FIELD_OF_FIGURE) MIB_OWN_FIELDS(MIB_FIELD)
#define MIB_FIELD_OF_FIGURE(name, merging, known, kept, ...)                                       \
    MEMPROF_KEPT_##kept(MIB_FIELD(name, merging), , )

typedef uint64_t mib_SUM, mib_LEAST, mib_MOST;
typedef uint128_t mib_WIDE_SUM;
typedef uint64_t mib_PAIRS; /* how often a block compares with the one before it in some way */

struct mib {
#define MIB_FIELD(name, merging) mib_##merging name;
    MIB_FIELDS
#undef MIB_FIELD
    struct block_life latest;
};

/* Many processors divide 32 bits several times faster than 64. */
FAST_PATH uint64_t quotient(uint64_t dividend, uint64_t divisor) {
    return LIKELY((dividend | divisor) <= UINT32_MAX) ? (uint32_t)dividend / (uint32_t)divisor
                                                      : dividend / divisor;
}

/* The MIB of one block. `size_bytes` is not zero. */
FAST_PATH struct mib mib_of_block(size_t size_bytes, uint64_t accesses, struct block_life life) {
    /* Two CPUs' counters can differ by a little. */
    uint64_t lifetime_ticks =
        max_u64(life.freed_ticks, life.allocated_ticks) - life.allocated_ticks;
    uint64_t lifetime_ms = clock_whole_ms(lifetime_ticks);
    uint64_t density = quotient(accesses * 100, size_bytes);
    /* Per second, of a life of at least 1 ms. */
    uint64_t lifetime_density =
        LIKELY(lifetime_ms <= 1) ? density * 1000 : quotient(density * 1000, lifetime_ms);
    struct mib mib = {.allocations = 1,
                      .migrated = life.allocated_cpu != life.freed_cpu,
                      .lifetime_ticks = lifetime_ticks,
                      .byte_ticks = (uint128_t)lifetime_ticks * size_bytes,
                      .latest = life};
    mib.bytes = mib.min_size = mib.max_size = size_bytes;
    mib.accesses = mib.min_accesses = mib.max_accesses = accesses;
    mib.min_lifetime_ticks = mib.max_lifetime_ticks = lifetime_ticks;
    mib.density = mib.min_density = mib.max_density = density;
    mib.lifetime_density = mib.min_lifetime_density = mib.max_lifetime_density = lifetime_density;
    return mib;
}

/* For invariant checks, on a MIB that is no estimate. */
static inline bool mib_is_sound(const struct mib *mib) {
    return mib->allocations == 0 ||
           (mib->min_size > 0 && mib->min_size <= mib->max_size && mib->max_size <= mib->bytes &&
            mib->min_accesses <= mib->max_accesses && mib->max_accesses <= mib->accesses &&
            mib->min_lifetime_ticks <= mib->max_lifetime_ticks &&
            mib->migrated <= mib->allocations && mib->temporary <= mib->allocations &&
            mib->lifetime_overlaps < mib->allocations);
}

FAST_PATH void mib_prefetch(const struct mib *mib) {
    for (size_t offset = 0; offset < sizeof *mib; offset += CACHE_LINE_BYTES)
        __builtin_prefetch((const char *)mib + offset);
}

/* New extremes soon become rare, so branches cost less here than unconditional stores. */
#define MIB_MERGE_LEAST(into, from)                                                                \
    if (UNLIKELY(from < into))                                                                     \
        into = from;
#define MIB_MERGE_MOST(into, from)                                                                 \
    if (UNLIKELY(from > into))                                                                     \
        into = from;
#define MIB_MERGE_SUM(into, from) into += from;
#define MIB_MERGE_WIDE_SUM MIB_MERGE_SUM
#define MIB_MERGE_PAIRS MIB_MERGE_SUM

/* `from` holds the later blocks. */
FAST_PATH void mib_merge(struct mib *into, const struct mib *from) {
    if (from->allocations == 0)
        return;
    if (UNLIKELY(into->allocations == 0)) {
        *into = *from;
        return;
    }
#define MIB_FIELD(name, merging) MIB_MERGE_##merging(into->name, from->name)
    MIB_FIELDS
#undef MIB_FIELD
    into->lifetime_overlaps += from->latest.allocated_ticks < into->latest.freed_ticks;
    into->same_allocation_cpu += from->latest.allocated_cpu == into->latest.allocated_cpu;
    into->same_free_cpu += from->latest.freed_cpu == into->latest.freed_cpu;
    into->latest = from->latest;
}

#endif
