/* Turns the life of a block into a MIB: fills in its record when it is allocated, and merges record
 * and counters into the cache when it is freed. */
#ifndef MEMPROF_MIB_RECORDER_H
#define MEMPROF_MIB_RECORDER_H

#include "heap/fields.h"
#include "heap/heap.h"
#include "heap/shadow.h"
#include "mib/cache.h"
#include "mib/estimate.h"
#include "mib/peak.h"
#include "mib/sampler.h"
#include "stack/contexts.h"

extern HIDDEN struct mib_cache recorder_cache;

/* When this thread last allocated, which tells that block from any other. */
extern HIDDEN THREAD_LOCAL uint64_t recorder_latest_ticks;

/* From here on, blocks are samples. */
void recorder_start_sampling(uint64_t interval_bytes, uint64_t seed);

/* The child of a fork starts with no MIBs. */
void recorder_restart_after_fork(void);

/* How many blocks one of this context and size stands for. */
double recorder_weight(uint32_t context_id, size_t size_bytes);
size_t recorder_estimate_bytes(uint32_t context_id, size_t size_bytes);

FAST_PATH size_t recorder_weighted_bytes(uint32_t context_id, size_t size_bytes) {
    return UNLIKELY(sampler_interval_bytes) ? recorder_estimate_bytes(context_id, size_bytes)
                                            : size_bytes;
}

/* Of a context's freed samples. The caller holds the lock of its set. */
struct estimate recorder_estimate(uint32_t context_id);

FAST_PATH void recorder_begin_block(struct new_block block, size_t size_bytes,
                                    uint32_t context_id) {
    shadow_clear((uintptr_t)block.memory, size_bytes);
    if (UNLIKELY(fields_map))
        fields_begin_block((uintptr_t)block.memory, size_bytes, context_id);
    uint32_t slab_size = size_bytes <= SIZE_CLASS_MAX_BYTES ? (uint32_t)size_bytes : 0;
    block.record->size_and_cpu =
        slab_size << RECORD_CPU_BITS | (clock_current_cpu() & RECORD_CPU_MASK);
    block.record->allocated_ticks = recorder_latest_ticks = clock_ticks();
    STORE_RELEASE(&block.record->context_id, context_id);
    peak_note_allocation(recorder_weighted_bytes(context_id, size_bytes));
}

FAST_PATH struct mib recorder_measure_block(const struct live_block *block, uint64_t now_ticks,
                                            unsigned cpu) {
    struct block_life life = {block->record->allocated_ticks, now_ticks,
                              block->record->size_and_cpu & RECORD_CPU_MASK, cpu & RECORD_CPU_MASK};
    return mib_of_block(block->size_bytes, shadow_sum(block->address, block->size_bytes), life);
}

/* Ends the block, adding it to its context's estimate too unless that is NULL. */
FAST_PATH bool recorder_end_weighted(const struct live_block *block, size_t weighted_bytes,
                                     struct estimate *estimate, double weight) {
    if (LIKELY(block->context_id >= contexts_first_own_id))
        peak_note_free(weighted_bytes);
    struct mib mib = recorder_measure_block(block, clock_ticks(), clock_current_cpu());
    mib.temporary = mib.latest.allocated_ticks == recorder_latest_ticks &&
                    !(estimate && sampler_has_skipped_since_pick());
    struct mib_cache_set *set = mib_cache_set_of(&recorder_cache, block->context_id);
    /* Under one lock, so that a snapshot finds the block either live or in the cache. */
    lock_acquire(&set->lock);
    bool is_live = LOAD_RELAXED(&block->record->context_id) == block->context_id;
    if (LIKELY(is_live)) {
        STORE_RELAXED(&block->record->context_id, 0);
        mib_cache_merge(&recorder_cache, set, block->context_id, &mib);
        if (estimate)
            estimate_add(estimate, &mib, weight);
    }
    lock_release(&set->lock);
    if (UNLIKELY(fields_map))
        fields_end_block(block->address, block->size_bytes);
    return is_live;
}

bool recorder_end_sample(const struct live_block *block);

/* Returns false if another thread has just ended the block: a double free. */
FAST_PATH bool recorder_end_block(const struct live_block *block) {
    return UNLIKELY(sampler_interval_bytes)
               ? recorder_end_sample(block)
               : recorder_end_weighted(block, block->size_bytes, NULL, 1);
}

/* While these locks are held, no context is added and no block ends. */
void recorder_visit_locks(lock_visitor *visit);

#endif
