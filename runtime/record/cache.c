#include "record/cache.h"

#include "base/pages.h"

static const struct mib empty_mib;

static size_t sets_bytes(uint32_t set_count) {
    return set_count * sizeof(struct mib_cache_set);
}

static size_t mibs_bytes(uint32_t set_count) {
    return (size_t)set_count * MIB_CACHE_WAYS * sizeof(struct mib);
}

/* Used ways come first, and hold different contexts of this set in different slots. */
static bool is_set_sound(const struct mib_cache *cache, const struct mib_cache_set *set) {
    bool is_sound = set->misses <= set->lookups;
    for (unsigned way = 0; way < MIB_CACHE_WAYS; way++) {
        uint32_t id = set->context_ids[way];
        is_sound &= !id || (mib_cache_set_of(cache, id) == set && set->slots[way] < MIB_CACHE_WAYS);
        for (unsigned earlier = 0; id && earlier < way; earlier++)
            is_sound &= set->context_ids[earlier] && set->context_ids[earlier] != id &&
                        set->slots[earlier] != set->slots[way];
    }
    return is_sound;
}

static void evict(struct mib_cache *cache, struct mib_cache_set *set, unsigned way) {
    struct mib *victim = mib_cache_way(cache, set, way);
    struct id_table *table = cache->is_frozen ? &cache->overflow : &cache->backing;
    struct mib *kept = id_table_make(table, set->context_ids[way]);
    INVARIANT(mib_is_sound(victim));
    if (kept)
        mib_merge(kept, victim);
    else
        cache->lost_allocations += victim->allocations;
}

/* Ties go to the most recent, as in LLVM's cache. */
static unsigned choose_victim(const struct mib_cache *cache, const struct mib_cache_set *set) {
    unsigned victim = 0;
    for (unsigned way = 1; way < MIB_CACHE_WAYS; way++)
        if (mib_cache_way(cache, set, way)->allocations <
            mib_cache_way(cache, set, victim)->allocations)
            victim = way;
    return victim;
}

/* Programs tend to meet their contexts in the order of the ids, so misses go from set to set.
 * The next set's MIBs lie right behind this one's, and are probably in the same order: the first is
 * the likely victim, and of the others only the count is read. */
FAST_PATH void prefetch_next_set(const struct mib_cache *cache, const struct mib_cache_set *set) {
    for (unsigned way = 1; way < MIB_CACHE_WAYS; way++)
        __builtin_prefetch(mib_cache_way(cache, set, way) + 1);
    mib_prefetch(mib_cache_way(cache, set, 0) + 1);
}

void mib_cache_bring_to_front(struct mib_cache *cache, struct mib_cache_set *set,
                              uint32_t context_id) {
    unsigned way = 0;
    while (way < MIB_CACHE_WAYS && set->context_ids[way] && set->context_ids[way] != context_id)
        way++;
    if (way == MIB_CACHE_WAYS) {
        set->misses++;
        prefetch_next_set(cache, set);
        way = choose_victim(cache, set);
        evict(cache, set, way);
    } else if (!set->context_ids[way]) {
        set->slots[way] = (uint8_t)way; /* ways fill in order, so this slot is the next unused */
    }
    if (set->context_ids[way] != context_id)
        mib_cache_way(cache, set, way)->allocations = 0;

    uint8_t slot = set->slots[way];
    set->slots[way] = set->slots[0];
    set->context_ids[way] = set->context_ids[0];
    set->slots[0] = slot;
    set->context_ids[0] = context_id;
    INVARIANT(is_set_sound(cache, set));
}

static void merge_entry(void *into, const void *from) {
    mib_merge(into, from);
}

void mib_cache_freeze(struct mib_cache *cache) {
    INVARIANT(!cache->is_frozen);
    cache->is_frozen = true;
}

void mib_cache_thaw(struct mib_cache *cache, uint32_t context_count) {
    id_table_move(&cache->backing, &cache->overflow, context_count, merge_entry);
    cache->is_frozen = false;
}

const struct mib *mib_cache_evicted(struct mib_cache *cache, uint32_t context_id) {
    const struct mib *kept = id_table_find(&cache->backing, context_id);
    return kept ? kept : &empty_mib;
}

const struct mib *mib_cache_resident(const struct mib_cache *cache, uint32_t context_id) {
    const struct mib_cache_set *set = mib_cache_set_of(cache, context_id);
    for (unsigned way = 0; way < MIB_CACHE_WAYS; way++)
        if (set->context_ids[way] == context_id)
            return mib_cache_way(cache, set, way);
    return &empty_mib;
}

bool mib_cache_set_size(struct mib_cache *cache, uint32_t set_count) {
    struct mib_cache_set *sets = pages_map(sets_bytes(set_count));
    struct mib *mibs = pages_map_growing(mibs_bytes(set_count));
    if (!sets || !mibs) {
        pages_unmap(sets, sets_bytes(set_count));
        pages_unmap(mibs, mibs_bytes(set_count));
        return false;
    }
    cache->backing.element_bytes = cache->overflow.element_bytes = sizeof(struct mib);
    cache->backing.is_dense = true;
    for (uint32_t index = 0; index < cache->set_count; index++)
        for (unsigned way = 0; way < MIB_CACHE_WAYS && cache->sets[index].context_ids[way]; way++)
            evict(cache, &cache->sets[index], way);
    pages_unmap(cache->sets, sets_bytes(cache->set_count));
    pages_unmap(cache->mibs, mibs_bytes(cache->set_count));
    cache->sets = sets;
    cache->mibs = mibs;
    cache->set_count = set_count;
    cache->set_count_inverse = UINT64_MAX / set_count + 1;
    return true;
}

void mib_cache_clear(struct mib_cache *cache) {
    pages_discard(cache->sets, align_up(sets_bytes(cache->set_count), page_bytes()));
    id_table_reset(&cache->backing);
    id_table_reset(&cache->overflow);
    cache->is_frozen = false;
    cache->lost_allocations = 0;
}

void mib_cache_visit_locks(struct mib_cache *cache, uint32_t context_count, lock_visitor *visit) {
    uint64_t used_sets = min_u64(cache->set_count, (uint64_t)context_count + 1);
    for (uint32_t index = 0; index < used_sets; index++)
        visit(&cache->sets[index].lock);
}
