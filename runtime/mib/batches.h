/* Keeps threads that free blocks of one context from meeting at its set's lock on every free.
 *
 * A thread that finds a set locked is given a batch: a few MIBs, in which it combines the blocks
 * of contended contexts. A MIB goes into the cache, as one lookup, when another context needs its
 * place or a snapshot is taken. Batches belong to the process, and threads share them once all are
 * given out, so the end of a thread leaves nothing to do. */
#ifndef MEMPROF_MIB_BATCHES_H
#define MEMPROF_MIB_BATCHES_H

#include "mib/cache.h"

struct batch;
extern HIDDEN THREAD_LOCAL struct batch *batch_of_thread; /* NULL until it first has to wait */
extern HIDDEN _Atomic bool batches_are_used;

/* Locks the thread's batch, after giving it one if it has none. */
void batch_acquire(void);
void batch_release(void);

/* Merges into the thread's batch, which is locked, or into the cache if that takes no waiting. */
void batch_merge(struct mib_cache *cache, uint32_t context_id, const struct mib *mib);

/* Moves every pending MIB into the cache. The caller holds the locks of all batches and sets. */
void batches_flush(struct mib_cache *cache);

void batches_restart_after_fork(void);
void batches_visit_locks(lock_visitor *visit);

#endif
