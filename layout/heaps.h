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

/* From this size on, the system is asked whether it could ever supply the block. */
#define CHECKED_BYTES (256 * MIB)

/* Hinted code writes this. */
extern EXPORTED THREAD_LOCAL unsigned char __memprof_layout_hint_v1;

/* By hint. NULL sends a call the slow way. */
extern HIDDEN THREAD_LOCAL mi_heap_t *heaps_of_thread[HINT_MASK + 1];

/* These return NULL and set errno if there is no memory. `alignment` is a power of two, and
 * only a block with the least can be zeroed. */
void *heaps_allocate_slow(size_t size_bytes, size_t alignment, bool is_zeroed);

FAST_PATH size_t heaps_padded_size(size_t size_bytes) {
    return size_bytes < LEAST_ALIGNMENT ? LEAST_ALIGNMENT : size_bytes;
}

FAST_PATH void *heaps_allocate(size_t size_bytes, bool is_zeroed) {
    mi_heap_t *heap = heaps_of_thread[__memprof_layout_hint_v1 & HINT_MASK];
    size_t padded_bytes = heaps_padded_size(size_bytes);
    void *memory = NULL;
    if (LIKELY(heap && !is_zeroed && size_bytes <= MI_SMALL_SIZE_MAX))
        memory = mi_heap_malloc_small(heap, padded_bytes);
    else if (heap && size_bytes < CHECKED_BYTES)
        memory = (is_zeroed ? mi_heap_zalloc : mi_heap_malloc)(heap, padded_bytes);
    return LIKELY(memory) ? memory : heaps_allocate_slow(size_bytes, LEAST_ALIGNMENT, is_zeroed);
}

/* Whether the block is where the current hint would put it. */
bool heaps_is_in_place(const void *block);

#endif
