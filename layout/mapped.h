/* Blocks that have a mapping of their own, as glibc's large ones do. They start zeroed and change
 * their size without a copy, neither of which mimalloc offers.
 *
 * Nothing here takes a lock, and the system calls are direct ones. */
#ifndef MEMPROF_LAYOUT_MAPPED_H
#define MEMPROF_LAYOUT_MAPPED_H

#include "base/compiler.h"

#include <memprof/layout_plan.h>

/* Every such block has at least this alignment. */
enum { MAPPED_ALIGNMENT = 4096 };

struct mapped_block {
    _Atomic uintptr_t address; /* 0 in a free slot */
    size_t size_bytes;         /* from the address to the end of the mapping */
    size_t padding_bytes;      /* from the start of the mapping to the address */
    _Atomic(enum memprof_heap) heap;
};

/* Returns NULL if the system refuses, or there are too many. */
struct mapped_block *mapped_allocate(size_t size_bytes, size_t alignment, enum memprof_heap heap);

/* Returns NULL for any other kind of block. */
struct mapped_block *mapped_find(const void *pointer);

/* Returns false if the system refuses. Either way, the block may get another slot. */
bool mapped_resize(struct mapped_block **slot, size_t size_bytes);

void mapped_free(struct mapped_block *block);

/* madvise, on one block or on all those of a heap. */
void mapped_advise(const struct mapped_block *block, int advice);
void mapped_advise_heap(enum memprof_heap heap, int advice);

#endif
