/* One thread's share of a mimalloc heap, in the terms of each version of mimalloc.
 *
 * Until 3.1, a heap belongs to one thread. Later, all threads share a heap, and each allocates
 * through a "theap" of its own. */
#ifndef MEMPROF_LAYOUT_THREAD_HEAP_H
#define MEMPROF_LAYOUT_THREAD_HEAP_H

#include <mimalloc.h>

#if MIMALLOC_SHARES_HEAPS
typedef mi_theap_t thread_heap;
typedef mi_heap_t *heap_source;

static inline heap_source heap_source_of(mi_arena_id_t arena) {
    return mi_heap_new_in_arena(arena);
}

static inline thread_heap *thread_heap_from(heap_source source) {
    return source ? mi_heap_theap(source) : NULL;
}

static inline thread_heap *thread_heap_ordinary(void) {
    mi_thread_init();
    return mi_heap_theap(mi_heap_main());
}

#define thread_heap_allocate mi_theap_malloc
#define thread_heap_allocate_small mi_theap_malloc_small
#define thread_heap_allocate_aligned mi_theap_malloc_aligned
#define thread_heap_collect mi_theap_collect
#else
typedef mi_heap_t thread_heap;
typedef mi_arena_id_t heap_source;

static inline heap_source heap_source_of(mi_arena_id_t arena) {
    return arena;
}

#define thread_heap_from mi_heap_new_in_arena
#define thread_heap_ordinary mi_heap_get_backing
#define thread_heap_allocate mi_heap_malloc
#define thread_heap_allocate_small mi_heap_malloc_small
#define thread_heap_collect mi_heap_collect

/* In 2.0.9, the form without an offset wrongly takes blocks of 256 to 1024 bytes to be aligned to
 * their size. */
static inline void *thread_heap_allocate_aligned(thread_heap *heap, size_t size_bytes,
                                                 size_t alignment) {
    return mi_heap_malloc_aligned_at(heap, size_bytes, alignment, 0);
}
#endif

#endif
