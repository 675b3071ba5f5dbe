#include "record/recorder.h"

#include "base/mode.h"

THREAD_LOCAL uint64_t recorder_latest_block;

void recorder_begin(const struct block *block) {
    recorder_fill_record(block);
    peak_note_allocation(ledger_weighted_bytes(block->context_id, block->size_bytes));
}

bool recorder_merge_in_batch(const struct block *block, uint64_t accesses) {
    struct batch *batch = batch_of_thread;
    uint32_t context_id = block->context_id;
    struct mib mib = recorder_measure_ended(block, accesses);
    lock_acquire(&batch->lock);
    bool is_live = recorder_retire(block->record, context_id);
    if (LIKELY(is_live)) {
        struct mib *into = batch_find(batch, context_id);
        struct mib_cache_set *set = mib_cache_set_of(&ledger_cache, context_id);
        bool has_set = !into && !batch_has_room(batch, context_id) && lock_try_acquire(&set->lock);
        if (!into)
            into = has_set ? mib_cache_look_up(&ledger_cache, set, context_id)
                           : batch_add(batch, &ledger_cache, context_id);
        mib_merge(into, &mib);
        if (has_set)
            lock_release(&set->lock);
    }
    lock_release(&batch->lock);
    return is_live;
}

/* A sample goes to no batch, since its estimate is guarded by the lock of its set. */
bool recorder_end(const struct block *block, uint64_t accesses) {
    if (!mode_has(MODE_SAMPLING))
        return recorder_end_plainly(block, accesses);
    uint32_t context_id = block->context_id;
    if (!contexts_is_inherited(context_id))
        peak_note_free(ledger_weighted_bytes(context_id, block->size_bytes));
    struct mib mib = recorder_measure_ended(block, accesses);
    mib.temporary &= !sampler_has_skipped_since_pick();
    return recorder_merge_in_cache(block, &mib, ledger_writable_estimate(context_id),
                                   ledger_weight(context_id, block->size_bytes));
}
