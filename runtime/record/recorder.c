#include "record/recorder.h"

#include "counters/byte_counters.h"
#include "counters/fields.h"

struct mib_cache recorder_cache;
THREAD_LOCAL uint64_t recorder_latest_block;
_Atomic bool recorder_has_extras;

/* By context id; each is guarded by the lock of its context's set. */
static struct id_table estimates = {.element_bytes = sizeof(struct estimate)};

/* The loader allocates before the options are read, and all of that is recorded. */
static uint32_t first_sampled_id;

void recorder_start_sampling(uint64_t interval_bytes, uint64_t seed) {
    first_sampled_id = contexts_renew();
    sampler_start(interval_bytes, seed);
    recorder_has_extras = true;
}

void recorder_start_fields(void) {
    fields_start();
    recorder_has_extras = true;
}

void recorder_restart_after_fork(void) {
    if (!byte_counters_are_used()) /* the heap cannot tell which of those a child has touched */
        heap_restart_after_fork();
    batches_restart_after_fork();
    mib_cache_clear(&recorder_cache);
    id_table_reset(&estimates);
    contexts_first_own_id = contexts_renew();
    fields_restart_after_fork();
    byte_counters_restart_after_fork();
    peak_restart_after_fork();
    sampler_restart_after_fork();
}

double recorder_weight(uint32_t context_id, size_t size_bytes) {
    return sampler_interval_bytes && context_id >= first_sampled_id ? sampler_weight(size_bytes)
                                                                    : 1;
}

size_t recorder_weighted_bytes(uint32_t context_id, size_t size_bytes) {
    /* The peak's sums are signed, and must not overflow at any interval. */
    return min_u64(
        estimate_round(recorder_weight(context_id, size_bytes) * (double)size_bytes, 0.5),
        (uint64_t)1 << 52);
}

struct estimate recorder_estimate(uint32_t context_id) {
    const struct estimate *estimate = id_table_find(&estimates, context_id);
    return estimate ? *estimate : (struct estimate){0};
}

void recorder_begin_block_slow(struct new_block block, size_t size_bytes, uint32_t context_id) {
    if (context_id == RECORD_UNSAMPLED) {
        recorder_fill_record(block, size_bytes, context_id);
        return;
    }
    if (fields_are_counted())
        fields_begin_block((uintptr_t)block.memory, size_bytes, context_id);
    if (fields_are_counted() && sampler_interval_bytes)
        fields_note_sample(size_bytes, context_id, recorder_weight(context_id, size_bytes));
    byte_counters_clear((uintptr_t)block.memory, size_bytes);
    recorder_fill_record(block, size_bytes, context_id);
    peak_note_allocation(recorder_weighted_bytes(context_id, size_bytes));
}

bool recorder_merge_in_batch(const struct live_block *block, uint64_t accesses) {
    struct batch *batch = batch_of_thread;
    uint32_t context_id = block->context_id;
    struct mib mib =
        recorder_measure_freed_block(block, (struct block_extras){.accesses = accesses});
    lock_acquire(&batch->lock);
    bool is_live = recorder_retire(block->record, context_id);
    if (LIKELY(is_live)) {
        struct mib *into = batch_find(batch, context_id);
        struct mib_cache_set *set = mib_cache_set_of(&recorder_cache, context_id);
        bool has_set = !into && !batch_has_room(batch, context_id) && lock_try_acquire(&set->lock);
        if (!into)
            into = has_set ? mib_cache_look_up(&recorder_cache, set, context_id)
                           : batch_add(batch, &recorder_cache, context_id);
        mib_merge(into, &mib);
        if (has_set)
            lock_release(&set->lock);
    }
    lock_release(&batch->lock);
    return is_live;
}

static bool end_with_extras(const struct live_block *block, uint64_t accesses, size_t kept_bytes) {
    if (block->context_id == RECORD_UNSAMPLED) {
        page_heap_note_use(block->span);
        return atomic_exchange(&block->record->context_id, 0);
    }
    struct block_extras extras = {
        recorder_weighted_bytes(block->context_id, block->size_bytes),
        accesses + byte_counters_sum(block->address, block->size_bytes, block->context_id),
        .weight = recorder_weight(block->context_id, block->size_bytes)};
    if (sampler_interval_bytes) {
        extras.estimate = id_table_make(&estimates, block->context_id);
        recorder_cache.lost_allocations += !extras.estimate;
    }
    bool is_live = recorder_merge_block(block, extras);
    byte_counters_add_to_fields(block->address, block->size_bytes, NULL);
    if (fields_are_counted())
        fields_end_block(block->address, block->size_bytes, kept_bytes);
    return is_live;
}

bool recorder_end_block_slow(const struct live_block *block, size_t kept_bytes) {
    if (!block->span->is_large)
        return end_with_extras(block, shadow_sum(block->address, block->size_bytes), kept_bytes);
    struct shadow_survey survey;
    shadow_survey(&survey, block->address, span_capacity_bytes(block->span));
    bool is_live = end_with_extras(block, survey.accesses, kept_bytes);
    shadow_clear_surveyed(&survey); /* only now, or a snapshot might find it live and untouched */
    return is_live;
}

bool recorder_lets_blocks_move(void) {
    return !fields_are_counted() && !byte_counters_are_used();
}

void recorder_visit_locks(lock_visitor *visit) {
    contexts_visit_locks(visit);
    batches_visit_locks(visit);
    mib_cache_visit_locks(&recorder_cache, contexts_count(), visit);
}
