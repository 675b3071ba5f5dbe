/* A MemInfoBlock (MIB): the statistics of one context's blocks. A zeroed MIB is empty.
 *
 * Counts, sums, minima and maxima are the same in whatever order MIBs are merged. The three counts
 * that compare a block with the one before it are not. */
#ifndef MEMPROF_RECORD_MIB_H
#define MEMPROF_RECORD_MIB_H

#include "base/clock.h"

struct spread {
    uint64_t total;
    uint64_t least;
    uint64_t most;
};

/* When and where a block began and ended. */
struct block_life {
    uint64_t allocated_ticks;
    uint64_t freed_ticks;
    uint32_t allocated_cpu;
    uint32_t freed_cpu;
};

struct mib {
    uint64_t allocations;
    struct spread accesses;
    struct spread size_bytes;
    struct spread density;          /* accesses per 100 bytes */
    struct spread lifetime_density; /* the same per second, of a life of at least 1 ms */
    uint64_t migrated;              /* freed on another CPU */
    uint64_t temporary;             /* freed by its thread before that allocated again */
    uint64_t least_lifetime_ticks;
    uint64_t most_lifetime_ticks;
    uint128_t total_lifetime_ticks;
    uint128_t byte_ticks; /* the sum of size times lifetime */

    uint64_t lifetime_overlaps;
    uint64_t same_allocation_cpu;
    uint64_t same_free_cpu;
    struct block_life latest;
};

FAST_PATH struct spread spread_of(uint64_t value) {
    return (struct spread){value, value, value};
}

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
    return (struct mib){
        .allocations = 1,
        .accesses = spread_of(accesses),
        .size_bytes = spread_of(size_bytes),
        .density = spread_of(density),
        .lifetime_density = spread_of(
            LIKELY(lifetime_ms <= 1) ? density * 1000 : quotient(density * 1000, lifetime_ms)),
        .migrated = life.allocated_cpu != life.freed_cpu,
        .least_lifetime_ticks = lifetime_ticks,
        .most_lifetime_ticks = lifetime_ticks,
        .total_lifetime_ticks = lifetime_ticks,
        .byte_ticks = (uint128_t)lifetime_ticks * size_bytes,
        .latest = life,
    };
}

FAST_PATH void mib_prefetch(const struct mib *mib) {
    for (size_t offset = 0; offset < sizeof *mib; offset += CACHE_LINE_BYTES)
        __builtin_prefetch((const char *)mib + offset);
}

/* New extremes soon become rare, so branches cost less here than unconditional stores. */
FAST_PATH void widen(uint64_t *least, uint64_t *most, uint64_t new_least, uint64_t new_most) {
    if (UNLIKELY(new_least < *least))
        *least = new_least;
    if (UNLIKELY(new_most > *most))
        *most = new_most;
}

FAST_PATH void spread_merge(struct spread *into, struct spread from) {
    into->total += from.total;
    widen(&into->least, &into->most, from.least, from.most);
}

/* `from` holds the later blocks. */
FAST_PATH void mib_merge(struct mib *into, const struct mib *from) {
    if (from->allocations == 0)
        return;
    if (UNLIKELY(into->allocations == 0)) {
        *into = *from;
        return;
    }
    into->allocations += from->allocations;
    spread_merge(&into->accesses, from->accesses);
    spread_merge(&into->size_bytes, from->size_bytes);
    spread_merge(&into->density, from->density);
    spread_merge(&into->lifetime_density, from->lifetime_density);
    into->migrated += from->migrated;
    into->temporary += from->temporary;
    widen(&into->least_lifetime_ticks, &into->most_lifetime_ticks, from->least_lifetime_ticks,
          from->most_lifetime_ticks);
    into->total_lifetime_ticks += from->total_lifetime_ticks;
    into->byte_ticks += from->byte_ticks;

    into->lifetime_overlaps +=
        from->lifetime_overlaps + (from->latest.allocated_ticks < into->latest.freed_ticks);
    into->same_allocation_cpu +=
        from->same_allocation_cpu + (from->latest.allocated_cpu == into->latest.allocated_cpu);
    into->same_free_cpu += from->same_free_cpu + (from->latest.freed_cpu == into->latest.freed_cpu);
    into->latest = from->latest;
}

#endif
