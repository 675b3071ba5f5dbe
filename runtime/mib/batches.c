#include "mib/batches.h"

enum { BATCH_COUNT = 64, BATCH_PLACES = 16 };

struct batch {
    _Alignas(CACHE_LINE_BYTES) struct lock lock;
    uint32_t context_ids[BATCH_PLACES]; /* 0: free */
};

THREAD_LOCAL struct batch *batch_of_thread;
_Atomic bool batches_are_used;

static struct batch batches[BATCH_COUNT];
static _Atomic uint32_t batches_given;

/* Apart from the locks, so that taking all of those touches little memory. */
static _Alignas(CACHE_LINE_BYTES) struct mib pending[BATCH_COUNT][BATCH_PLACES];

void batch_acquire(void) {
    if (UNLIKELY(!batch_of_thread)) {
        batches_are_used = true;
        batch_of_thread = &batches[batches_given++ % BATCH_COUNT];
    }
    lock_acquire(&batch_of_thread->lock);
}

void batch_release(void) {
    lock_release(&batch_of_thread->lock);
}

/* The caller holds the locks of the batch and of the context's set. */
static void flush_place(struct mib_cache *cache, struct batch *batch, unsigned place) {
    uint32_t context_id = batch->context_ids[place];
    mib_cache_merge(cache, mib_cache_set_of(cache, context_id), context_id,
                    &pending[batch - batches][place]);
    batch->context_ids[place] = 0;
}

void batch_merge(struct mib_cache *cache, uint32_t context_id, const struct mib *mib) {
    struct batch *batch = batch_of_thread;
    unsigned place = context_id % BATCH_PLACES;
    if (batch->context_ids[place] == context_id) {
        mib_merge(&pending[batch - batches][place], mib);
        return;
    }
    struct mib_cache_set *set = mib_cache_set_of(cache, context_id);
    if (lock_try_acquire(&set->lock)) {
        mib_cache_merge(cache, set, context_id, mib);
        lock_release(&set->lock);
        return;
    }
    if (batch->context_ids[place]) {
        set = mib_cache_set_of(cache, batch->context_ids[place]);
        lock_acquire(&set->lock);
        flush_place(cache, batch, place);
        lock_release(&set->lock);
    }
    pending[batch - batches][place] = *mib;
    batch->context_ids[place] = context_id;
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
