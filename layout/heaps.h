/* The ordinary, cold and hot heaps, and the hint that chooses between them.
 *
 * The ordinary heap is mimalloc's default one. Each of the others is an exclusive mimalloc arena,
 * in which every thread has a heap of its own: plain heaps would mix when a thread ends. */
#ifndef MEMPROF_LAYOUT_HEAPS_H
#define MEMPROF_LAYOUT_HEAPS_H

#include "base/compiler.h"

#include <memprof/layout_plan.h>
#include <mimalloc.h>

/* Weak, so that a program may have its own. */
#define REPLACEABLE __attribute__((weak)) EXPORTED

/* glibc's, whatever the size. mimalloc gives the smallest blocks less. */
enum { LEAST_ALIGNMENT = 16, HINT_MASK = 3 };

/* Hinted code writes this. */
extern EXPORTED THREAD_LOCAL unsigned char __memprof_layout_hint_v1;

/* By hint. NULL sends a call the slow way, as it stays in a program with a malloc of its own. */
extern HIDDEN THREAD_LOCAL mi_heap_t *heaps_of_thread[HINT_MASK + 1];

/* Returns NULL and sets errno if there is no memory. `alignment` is a power of two, and only a
 * block with the least can be zeroed. */
void *heaps_allocate(size_t size_bytes, size_t alignment, bool is_zeroed);

/* The common case. NULL leaves it to heaps_allocate. */
FAST_PATH void *heaps_try_small(size_t size_bytes) {
    mi_heap_t *heap = heaps_of_thread[__memprof_layout_hint_v1 & HINT_MASK];
    size_t last_offset = size_bytes - 1;
    if (UNLIKELY(!heap || last_offset >= MI_SMALL_SIZE_MAX))
        return NULL;
    /* mimalloc rounds this up to a word, which makes a multiple of the alignment. */
    return mi_heap_malloc_small(heap, last_offset | (LEAST_ALIGNMENT - 1));
}

/* What malloc is, unless the program has its own. */
HIDDEN void *malloc_of_layout(size_t size_bytes);

/* Whether the block is where the current hint would put it. */
bool heaps_is_in_place(const void *block);

#endif
