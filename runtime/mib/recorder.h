/* Turns the life of a block into a MIB: fills in its record when it is allocated, and merges record
 * and counters into the cache when it is freed. */
#ifndef MEMPROF_MIB_RECORDER_H
#define MEMPROF_MIB_RECORDER_H

#include "heap/heap.h"
#include "heap/shadow.h"
#include "mib/cache.h"
#include "mib/peak.h"
#include "stack/contexts.h"

extern HIDDEN struct mib_cache recorder_cache;

/* When this thread last allocated, which tells that block from any other. */
extern HIDDEN THREAD_LOCAL uint64_t recorder_latest_ticks;

FAST_PATH void recorder_begin_block(struct new_block block, size_t size_bytes,
                                    uint32_t context_id) {
    shadow_clear((uintptr_t)block.memory, size_bytes);
    uint32_t slab_size = size_bytes <= SIZE_CLASS_MAX_BYTES ? (uint32_t)size_bytes : 0;
    block.record->size_and_cpu =
        slab_size << RECORD_CPU_BITS | (clock_current_cpu() & RECORD_CPU_MASK);
    block.record->allocated_ticks = recorder_latest_ticks = clock_ticks();
    STORE_RELEASE(&block.record->context_id, context_id);
    peak_note_allocation(size_bytes);
}

FAST_PATH struct mib recorder_measure_block(const struct live_block *block, uint64_t now_ticks,
                                            unsigned cpu) {
    struct block_life life = {block->record->allocated_ticks, now_ticks,
                              block->record->size_and_cpu & RECORD_CPU_MASK, cpu & RECORD_CPU_MASK};
    return mib_of_block(block->size_bytes, shadow_sum(block->address, block->size_bytes), life);
}

/* Returns false if another thread has just ended the block: a double free. */
FAST_PATH bool recorder_end_block(const struct live_block *block) {
    if (LIKELY(block->context_id >= contexts_first_own_id))
        peak_note_free(block->size_bytes);
    struct mib mib = recorder_measure_block(block, clock_ticks(), clock_current_cpu());
    mib.temporary = mib.latest.allocated_ticks == recorder_latest_ticks;
    struct mib_cache_set *set = mib_cache_set_of(&recorder_cache, block->context_id);
    /* Under one lock, so that a snapshot finds the block either live or in the cache. */
    lock_acquire(&set->lock);
    bool is_live = LOAD_RELAXED(&block->record->context_id) == block->context_id;
    if (LIKELY(is_live)) {
        STORE_RELAXED(&block->record->context_id, 0);
        mib_cache_merge(&recorder_cache, set, block->context_id, &mib);
    }
    lock_release(&set->lock);
    return is_live;
}

/* While these locks are held, no context is added and no block ends. */
void recorder_visit_locks(lock_visitor *visit);

#endif
