/* Turns the life of a block, from any source, into a MIB. A source does three things:
 *
 *   recorder_begin   once the block has a place, a record and a context;
 *   recorder_end     with its accesses, before the place is used again;
 *   sources_add      once, so that its live blocks can be found (sources.h).
 *
 * The context comes from contexts_capture. Under MODE_SAMPLING, a source begins only the blocks
 * that sampler_picks chooses, since each is weighted as a sample.
 *
 * The recorder knows nothing of where the memory comes from, or of how accesses are counted. The
 * caller is inside the guard, and holds none of the runtime's locks. */
#ifndef MEMPROF_RECORD_RECORDER_H
#define MEMPROF_RECORD_RECORDER_H

#include "context/contexts.h"
#include "record/batches.h"
#include "record/block.h"
#include "record/ledger.h"
#include "record/peak.h"
#include "record/sampler.h"

void recorder_begin(const struct block *block);

/* Returns false if another thread has just ended the block: a double free. */
bool recorder_end(const struct block *block, uint64_t accesses);

/* The rest of this file is the same two, inline, for a caller that knows the mode to be plain. */

/* Stands for this thread's latest block: its record's address, mixed with its time. Either alone
 * could be another block's. */
extern HIDDEN THREAD_LOCAL uint64_t recorder_latest_block;

FAST_PATH void recorder_fill_record(const struct block *block) {
    struct block_record *record = block->record;
    INVARIANT(block->context_id && block->size_bytes > 0 && !LOAD_RELAXED(&record->context_id));
    record->size_and_cpu =
        (uint32_t)block->size_bytes << RECORD_CPU_BITS | (clock_current_cpu() & RECORD_CPU_MASK);
    uint64_t ticks = clock_ticks();
    record->allocated_ticks = ticks;
    recorder_latest_block = (uintptr_t)record << 20 ^ ticks;
    STORE_RELEASE(&record->context_id, block->context_id);
}

FAST_PATH void recorder_begin_plainly(const struct block *block) {
    recorder_fill_record(block);
    peak_note_allocation(block->size_bytes);
}

/* The MIB that the block would have if it ended at this time and on this CPU. */
FAST_PATH struct mib recorder_measure(const struct block *block, uint64_t accesses,
                                      uint64_t now_ticks, unsigned cpu) {
    struct block_life life = {block->record->allocated_ticks, now_ticks,
                              block->record->size_and_cpu & RECORD_CPU_MASK, cpu & RECORD_CPU_MASK};
    return mib_of_block(block->size_bytes, accesses, life);
}

FAST_PATH struct mib recorder_measure_ended(const struct block *block, uint64_t accesses) {
    struct mib mib = recorder_measure(block, accesses, clock_ticks(), clock_current_cpu());
    mib.temporary =
        ((uintptr_t)block->record << 20 ^ mib.latest.allocated_ticks) == recorder_latest_block;
    return mib;
}

/* Marks the block as ended, unless it is already. The caller holds a lock that snapshots take, and
 * merges the block's MIB under it, so that they find the block either live or merged. */
FAST_PATH bool recorder_retire(struct block_record *record, uint32_t context_id) {
    if (UNLIKELY(LOAD_RELAXED(&batches_are_used))) /* a second free may hold another lock */
        return atomic_compare_exchange_strong(&record->context_id, &context_id, 0);
    if (UNLIKELY(LOAD_RELAXED(&record->context_id) != context_id))
        return false;
    STORE_RELAXED(&record->context_id, 0);
    return true;
}

/* `estimate` is NULL unless the block is a sample. */
FAST_PATH bool recorder_merge_in_cache(const struct block *block, const struct mib *mib,
                                       struct estimate *estimate, double weight) {
    struct mib_cache_set *set = mib_cache_set_of(&ledger_cache, block->context_id);
    if (UNLIKELY(!lock_try_acquire(&set->lock))) {
        batches_give();
        lock_acquire_slow(&set->lock);
    }
    bool is_live = recorder_retire(block->record, block->context_id);
    if (LIKELY(is_live)) {
        mib_cache_merge(&ledger_cache, set, block->context_id, mib);
        if (estimate)
            estimate_add(estimate, mib, weight);
    }
    lock_release(&set->lock);
    return is_live;
}

bool recorder_merge_in_batch(const struct block *block, uint64_t accesses);

FAST_PATH bool recorder_end_plainly(const struct block *block, uint64_t accesses) {
    if (LIKELY(!contexts_is_inherited(block->context_id)))
        peak_note_free(block->size_bytes);
    if (UNLIKELY(batch_of_thread)) {
        struct block copy = *block; /* so that the fast path's can stay in registers */
        return recorder_merge_in_batch(&copy, accesses);
    }
    struct mib mib = recorder_measure_ended(block, accesses);
    return recorder_merge_in_cache(block, &mib, NULL, 1);
}

#endif
