/* The ordinary, cold and hot heaps, and the hint that chooses between them.
 *
 * The ordinary heap is mimalloc's default one, and each of the others is an arena (arenas.h). A
 * large block of any heap is mapped on its own (mapped.h). */
#ifndef MEMPROF_LAYOUT_HEAPS_H
#define MEMPROF_LAYOUT_HEAPS_H

#include "base/compiler.h"
#include "thread_heap.h"

#include <memprof/layout_plan.h>

/* glibc's, whatever the size. mimalloc gives the smallest blocks less. */
enum { LEAST_ALIGNMENT = 16, HINT_MASK = 3 };

/* Hinted code writes this. */
extern EXPORTED THREAD_LOCAL unsigned char __memprof_layout_hint_v1;

/* By hint. NULL sends a call the slow way, as it stays in a program with a malloc of its own. */
extern HIDDEN THREAD_LOCAL thread_heap *heaps_of_thread[HINT_MASK + 1];

/* Until this is done, every block is mapped. A program that uses mimalloc itself may give any block
 * to mi_free, so it gets no mapped ones afterwards. */
void heaps_start(bool program_uses_mimalloc);

/* Until this is done, every block is ordinary. */
void heaps_configure(bool is_malloc_ours);

/* These two return NULL and set errno if there is no memory. `alignment` is a power of two, and
 * heaps_resize takes neither NULL nor 0. */
void *heaps_allocate(size_t size_bytes, size_t alignment, bool is_zeroed);
void *heaps_resize(void *pointer, size_t size_bytes);

void heaps_free(void *pointer);
size_t heaps_usable_bytes(const void *pointer);
void heaps_print_statistics(void);

/* Gives the free pages of the calling thread back to the system. */
void heaps_trim(void);

/* The common case. NULL leaves it to heaps_allocate. */
FAST_PATH void *heaps_try_small(size_t size_bytes) {
    thread_heap *heap = heaps_of_thread[__memprof_layout_hint_v1 & HINT_MASK];
    size_t last_offset = size_bytes - 1;
    if (UNLIKELY(!heap || last_offset >= MI_SMALL_SIZE_MAX))
        return NULL;
    /* mimalloc rounds this up to a word, which makes a multiple of the alignment. */
    return thread_heap_allocate_small(heap, last_offset | (LEAST_ALIGNMENT - 1));
}

#endif
