/* The whole profile at one instant: the cache's MIBs, and every live block as if it were freed now.
 * Taking one changes nothing, so a block counts once however many are taken. */
#ifndef MEMPROF_DUMP_SNAPSHOT_H
#define MEMPROF_DUMP_SNAPSHOT_H

#include "mib/mib.h"

#include <memprof/raw_format.h>

struct context_totals {
    struct mib mib;
    uint64_t samples; /* the blocks that were really recorded */
    uint64_t live_blocks;
    uint64_t live_bytes;
    uint64_t peak_bytes;
    /* These and the snapshot's offsets are filled in by offsets.h. */
    uint64_t field_accesses;
    uint64_t reallocations;
    size_t first_offset;
};

struct snapshot {
    struct memprof_raw_run run; /* filled in by the caller */
    uint64_t start_ticks;       /* likewise: when the run began */
    double ns_per_tick;
    uint32_t context_count;
    uint32_t last_label_set;
    uint32_t first_own_id; /* lower contexts are inherited, and only their accesses count */
    struct context_totals *contexts; /* by id */
    struct memprof_raw_offset *offsets;
    size_t offset_count;
    size_t offset_capacity;
};

/* Returns false if there is no memory. */
bool snapshot_take(struct snapshot *snapshot);
void snapshot_release(struct snapshot *snapshot);

static inline bool snapshot_has_mib(const struct snapshot *snapshot, uint32_t id) {
    return id >= snapshot->first_own_id && snapshot->contexts[id].mib.allocations > 0;
}

static inline bool snapshot_has_inherited_accesses(const struct snapshot *snapshot, uint32_t id) {
    return id < snapshot->first_own_id && snapshot->contexts[id].mib.accesses.total > 0;
}

/* Converts ticks to a unit of so many nanoseconds, rounding down. */
uint64_t snapshot_time(const struct snapshot *snapshot, uint128_t ticks, double unit_ns);

/* A MIB's lifetimes in that unit. The mean never exceeds the maximum, whatever the rounding. */
struct spread snapshot_lifetimes(const struct snapshot *snapshot, const struct mib *mib,
                                 double unit_ns);

#define MICROSECOND_NS 1e3
#define MILLISECOND_NS 1e6

#endif
