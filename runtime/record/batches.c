#include "record/batches.h"

enum { BATCH_COUNT = 64 };

THREAD_LOCAL struct batch *batch_of_thread;
_Atomic bool batches_are_used;

static struct batch batches[BATCH_COUNT];
static _Atomic uint32_t batches_given;

/* Apart from the locks, so that taking all of those touches little memory. */
static _Alignas(CACHE_LINE_BYTES) struct mib pending[BATCH_COUNT][BATCH_PLACES];

void batches_give(void) {
    if (batch_of_thread)
        return;
    batches_are_used = true;
    unsigned index = batches_given++ % BATCH_COUNT;
    batch_of_thread = &batches[index];
    lock_acquire(&batches[index].lock);
    batches[index].mibs = pending[index];
    lock_release(&batches[index].lock);
}

/* The caller holds the locks of the batch and of the context's set. */
static void flush_place(struct mib_cache *cache, struct batch *batch, unsigned place) {
    uint32_t context_id = batch->context_ids[place];
    INVARIANT(lock_is_mine(&batch->lock) && context_id % BATCH_PLACES == place);
    INVARIANT(mib_is_sound(&batch->mibs[place]));
    mib_cache_merge(cache, mib_cache_set_of(cache, context_id), context_id, &batch->mibs[place]);
    batch->context_ids[place] = 0;
}

struct mib *batch_add(struct batch *batch, struct mib_cache *cache, uint32_t context_id) {
    unsigned place = context_id % BATCH_PLACES;
    INVARIANT(lock_is_mine(&batch->lock) && batch->context_ids[place] != context_id);
    if (batch->context_ids[place]) {
        struct mib_cache_set *set = mib_cache_set_of(cache, batch->context_ids[place]);
        lock_acquire(&set->lock);
        flush_place(cache, batch, place);
        lock_release(&set->lock);
    }
    batch->context_ids[place] = context_id;
    batch->mibs[place].allocations = 0;
    return &batch->mibs[place];
}

void batches_flush(struct mib_cache *cache) {
    for (unsigned index = 0; index < BATCH_COUNT; index++)
        for (unsigned place = 0; place < BATCH_PLACES; place++)
            if (batches[index].context_ids[place])
                flush_place(cache, &batches[index], place);
}

void batches_restart_after_fork(void) {
    if (!batches_are_used)
        return;
    for (unsigned index = 0; index < BATCH_COUNT; index++)
        for (unsigned place = 0; place < BATCH_PLACES; place++)
            batches[index].context_ids[place] = 0;
    batch_of_thread = NULL;
    batches_are_used = false;
}

void batches_visit_locks(lock_visitor *visit) {
    for (unsigned index = 0; index < BATCH_COUNT; index++)
        visit(&batches[index].lock);
}
