/* Turns the life of a block into a MIB: fills in its record when it is allocated, and merges record
 * and counters into the cache when it is freed. */
#ifndef MEMPROF_RECORD_RECORDER_H
#define MEMPROF_RECORD_RECORDER_H

#include "context/contexts.h"
#include "counters/shadow.h"
#include "heap/heap.h"
#include "record/batches.h"
#include "record/cache.h"
#include "record/estimate.h"
#include "record/peak.h"
#include "record/sampler.h"

extern HIDDEN struct mib_cache recorder_cache;

/* Stands for this thread's latest block: its record's address, mixed with its time. Either alone
 * could be another block's. */
extern HIDDEN THREAD_LOCAL uint64_t recorder_latest_block;

/* Set once sampling, fields or byte counters are on. It keeps all three off the fast paths. */
extern HIDDEN _Atomic bool recorder_has_extras;

/* From here on, blocks are samples. */
void recorder_start_sampling(uint64_t interval_bytes, uint64_t seed);

/* From here on, accesses are counted by offset too. */
void recorder_start_fields(void);

/* The child of a fork starts with no MIBs. */
void recorder_restart_after_fork(void);

/* How many blocks one of this context and size stands for. */
double recorder_weight(uint32_t context_id, size_t size_bytes);
size_t recorder_weighted_bytes(uint32_t context_id, size_t size_bytes);

/* Of a context's freed samples. The caller holds the lock of its set. */
struct estimate recorder_estimate(uint32_t context_id);

FAST_PATH void recorder_fill_record(struct new_block block, size_t size_bytes,
                                    uint32_t context_id) {
    uint32_t slab_size = 0;
    if (LIKELY(size_bytes <= SIZE_CLASS_MAX_BYTES)) {
        slab_size = (uint32_t)size_bytes;
        shadow_clear((uintptr_t)block.memory, size_bytes);
    }
    block.record->size_and_cpu =
        slab_size << RECORD_CPU_BITS | (clock_current_cpu() & RECORD_CPU_MASK);
    uint64_t ticks = clock_ticks();
    block.record->allocated_ticks = ticks;
    recorder_latest_block = (uintptr_t)block.record << 20 ^ ticks;
    STORE_RELEASE(&block.record->context_id, context_id);
}

void recorder_begin_block_slow(struct new_block block, size_t size_bytes, uint32_t context_id);

FAST_PATH void recorder_begin_block(struct new_block block, size_t size_bytes,
                                    uint32_t context_id) {
    if (UNLIKELY(LOAD_ACQUIRE(&recorder_has_extras))) {
        recorder_begin_block_slow(block, size_bytes, context_id);
        return;
    }
    recorder_fill_record(block, size_bytes, context_id);
    peak_note_allocation(size_bytes);
}

FAST_PATH struct mib recorder_measure_block(const struct live_block *block, uint64_t now_ticks,
                                            unsigned cpu, uint64_t accesses) {
    struct block_life life = {block->record->allocated_ticks, now_ticks,
                              block->record->size_and_cpu & RECORD_CPU_MASK, cpu & RECORD_CPU_MASK};
    return mib_of_block(block->size_bytes, accesses, life);
}

/* What a block's record does not say at its end. */
struct block_extras {
    size_t weighted_bytes;
    uint64_t accesses;
    struct estimate *estimate; /* NULL unless the block is a sample */
    double weight;
};

/* Marks the block as freed, unless it is already. The caller holds a lock that snapshots take, and
 * merges the block's MIB under it, so that they find the block either live or merged. */
FAST_PATH bool recorder_retire(struct block_record *record, uint32_t context_id) {
    if (UNLIKELY(LOAD_RELAXED(&batches_are_used))) /* a second free may hold another lock */
        return atomic_compare_exchange_strong(&record->context_id, &context_id, 0);
    if (UNLIKELY(LOAD_RELAXED(&record->context_id) != context_id))
        return false;
    STORE_RELAXED(&record->context_id, 0);
    return true;
}

FAST_PATH struct mib recorder_measure_freed_block(const struct live_block *block,
                                                  struct block_extras extras) {
    struct mib mib =
        recorder_measure_block(block, clock_ticks(), clock_current_cpu(), extras.accesses);
    mib.temporary =
        ((uintptr_t)block->record << 20 ^ mib.latest.allocated_ticks) == recorder_latest_block &&
        !(extras.estimate && sampler_has_skipped_since_pick());
    return mib;
}

bool recorder_merge_in_batch(const struct live_block *block, uint64_t accesses);

FAST_PATH bool recorder_merge_block(const struct live_block *block, struct block_extras extras) {
    if (LIKELY(block->context_id >= contexts_first_own_id))
        peak_note_free(extras.weighted_bytes);
    else
        page_heap_note_use(block->span); /* the next block here will be this process's own */
    if (UNLIKELY(batch_of_thread) && !extras.estimate) {
        struct live_block copy = *block; /* so that the fast path's can stay in registers */
        return recorder_merge_in_batch(&copy, extras.accesses);
    }
    struct mib mib = recorder_measure_freed_block(block, extras);
    struct mib_cache_set *set = mib_cache_set_of(&recorder_cache, block->context_id);
    if (UNLIKELY(!lock_try_acquire(&set->lock))) {
        batches_give();
        lock_acquire_slow(&set->lock);
    }
    bool is_live = recorder_retire(block->record, block->context_id);
    if (LIKELY(is_live)) {
        mib_cache_merge(&recorder_cache, set, block->context_id, &mib);
        if (extras.estimate)
            estimate_add(extras.estimate, &mib, extras.weight);
    }
    lock_release(&set->lock);
    return is_live;
}

bool recorder_end_block_slow(const struct live_block *block, size_t kept_bytes);

/* Returns false if another thread has just ended the block: a double free. `kept_bytes` is the size
 * of a block of the same context that is about to begin at this address, or 0. */
FAST_PATH bool recorder_end_block_keeping(const struct live_block *block, size_t kept_bytes) {
    if (UNLIKELY(LOAD_ACQUIRE(&recorder_has_extras) || block->span->is_large)) {
        struct live_block copy = *block; /* so that the fast path's can stay in registers */
        return recorder_end_block_slow(&copy, kept_bytes);
    }
    return recorder_merge_block(
        block, (struct block_extras){block->size_bytes,
                                     .accesses = shadow_sum(block->address, block->size_bytes)});
}

FAST_PATH bool recorder_end_block(const struct live_block *block) {
    return recorder_end_block_keeping(block, 0);
}

/* Whether a live block can change its address. Only the usual counters follow it. */
bool recorder_lets_blocks_move(void);

/* While these locks are held, no context is added and no block ends. */
void recorder_visit_locks(lock_visitor *visit);

#endif
