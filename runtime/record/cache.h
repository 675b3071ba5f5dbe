/* The set-associative cache of MIBs, by context id.
 *
 * Each set has four ways, a lock and its own statistics; nothing is shared between sets. A hit
 * moves to the front. A miss is a full set without the id: the way with the fewest allocations is
 * merged into the backing table, so nothing is lost. A context's backing entry is guarded by its
 * set's lock. A snapshot *freezes* the backing table, to read it with neither a copy nor a lock;
 * until the thaw, evictions go to an overflow table. */
#ifndef MEMPROF_RECORD_CACHE_H
#define MEMPROF_RECORD_CACHE_H

#include "base/id_table.h"
#include "base/lock.h"
#include "base/messages.h"
#include "record/mib.h"

enum { MIB_CACHE_WAYS = 4 };

struct mib_cache_set {
    _Alignas(CACHE_LINE_BYTES) struct lock lock;
    uint64_t lookups;
    uint64_t misses;
    /* Most recent first. Reordering these leaves the MIBs where they are. */
    uint32_t context_ids[MIB_CACHE_WAYS]; /* 0: free */
    uint8_t slots[MIB_CACHE_WAYS];
};

struct mib_cache {
    uint32_t set_count;
    uint64_t set_count_inverse; /* 2^64 / set_count, rounded up */
    struct mib_cache_set *sets;
    /* By slot, then set: a program with few contexts touches few pages. */
    struct mib *mibs;
    struct id_table backing;
    struct id_table overflow;
    bool is_frozen;                    /* changed under the locks of all sets */
    _Atomic uint64_t lost_allocations; /* evicted when there was no memory to keep them */
};

/* Makes the cache, or gives it another size with its contents kept. Nobody else may be using it.
 * Returns false, with nothing changed, if there is no memory. */
bool mib_cache_set_size(struct mib_cache *cache, uint32_t set_count);

/* Drops every MIB and statistic. Nobody else may be using the cache. */
void mib_cache_clear(struct mib_cache *cache);

FAST_PATH struct mib_cache_set *mib_cache_set_of(const struct mib_cache *cache,
                                                 uint32_t context_id) {
    /* context_id % set_count, from the fractional part of the quotient. */
    uint64_t fraction = cache->set_count_inverse * context_id;
    return &cache->sets[(uint128_t)fraction * cache->set_count >> 64];
}

FAST_PATH struct mib *mib_cache_way(const struct mib_cache *cache, const struct mib_cache_set *set,
                                    unsigned way) {
    return &cache->mibs[(size_t)set->slots[way] * cache->set_count + (size_t)(set - cache->sets)];
}

void mib_cache_bring_to_front(struct mib_cache *cache, struct mib_cache_set *set,
                              uint32_t context_id);

/* The context's MIB, which is empty after a miss. The caller holds the lock of its set. */
FAST_PATH struct mib *mib_cache_look_up(struct mib_cache *cache, struct mib_cache_set *set,
                                        uint32_t context_id) {
    INVARIANT(lock_is_mine(&set->lock) && set == mib_cache_set_of(cache, context_id));
    set->lookups++;
    if (UNLIKELY(set->context_ids[0] != context_id))
        mib_cache_bring_to_front(cache, set, context_id);
    return mib_cache_way(cache, set, 0);
}

FAST_PATH void mib_cache_merge(struct mib_cache *cache, struct mib_cache_set *set,
                               uint32_t context_id, const struct mib *mib) {
    mib_merge(mib_cache_look_up(cache, set, context_id), mib);
}

/* For both, the caller holds the locks of all sets. */
void mib_cache_freeze(struct mib_cache *cache);
void mib_cache_thaw(struct mib_cache *cache, uint32_t context_count);

/* At the moment of the freeze a context's total is these two, either of which may be empty. The
 * first can be read until the thaw; for the second, the caller holds the lock of its set. */
const struct mib *mib_cache_evicted(struct mib_cache *cache, uint32_t context_id);
const struct mib *mib_cache_resident(const struct mib_cache *cache, uint32_t context_id);

/* Visits the locks of the sets that contexts 1 to `context_count` use. */
void mib_cache_visit_locks(struct mib_cache *cache, uint32_t context_count, lock_visitor *visit);

#endif
