/* The shared pools of slabs, by size class, from which threads take several blocks at a time. */
#ifndef MEMPROF_HEAP_SLABS_H
#define MEMPROF_HEAP_SLABS_H

#include "base/lock.h"
#include "heap/span.h"

/* What a block holds while it is on a thread's free list. */
struct free_block {
    struct free_block *next;
    struct block_record *record;
};

/* Lists up to `wanted` blocks in address order, and returns how many: 0 if there is no memory. */
unsigned slabs_take(unsigned size_class, unsigned wanted, struct free_block **list);

/* Takes the first `count` blocks of the list back, and returns the rest. */
struct free_block *slabs_give(unsigned size_class, struct free_block *list, unsigned count);

void slabs_visit_locks(lock_visitor *visit);

#endif
