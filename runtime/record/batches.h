/* Keeps threads that free blocks of one context from meeting at its set's lock on every free.
 *
 * A thread that finds a set locked is given a batch: a few MIBs, in which it combines blocks. Any
 * context may take a free place, and one whose set is locked takes a used one. A MIB goes into the
 * cache, as one lookup, when it loses its place or a snapshot is taken. Batches belong to the
 * process, and threads share them once all are given out, so the end of a thread leaves nothing to
 * do. */
#ifndef MEMPROF_RECORD_BATCHES_H
#define MEMPROF_RECORD_BATCHES_H

#include "record/cache.h"

enum { BATCH_PLACES = 16 };

struct batch {
    _Alignas(2 * CACHE_LINE_BYTES) struct lock lock;
    struct mib *mibs;                   /* by place */
    uint32_t context_ids[BATCH_PLACES]; /* 0: free */
};
extern HIDDEN THREAD_LOCAL struct batch *batch_of_thread; /* NULL until it first has to wait */
extern HIDDEN _Atomic bool batches_are_used;

/* Gives the thread a batch, unless it has one. It holds no lock of a batch or a set. */
void batches_give(void);

/* The context's pending MIB, or NULL. The caller holds the batch's lock. */
FAST_PATH struct mib *batch_find(const struct batch *batch, uint32_t context_id) {
    unsigned place = context_id % BATCH_PLACES;
    return batch->context_ids[place] == context_id ? &batch->mibs[place] : NULL;
}

FAST_PATH bool batch_has_room(const struct batch *batch, uint32_t context_id) {
    return !batch->context_ids[context_id % BATCH_PLACES];
}

/* Starts an empty pending MIB. The caller holds the batch's lock, and no set's. */
struct mib *batch_add(struct batch *batch, struct mib_cache *cache, uint32_t context_id);

/* Moves every pending MIB into the cache. The caller holds the locks of all batches and sets. */
void batches_flush(struct mib_cache *cache);

void batches_restart_after_fork(void);
void batches_visit_locks(lock_visitor *visit);

#endif
