/* The address space of the cold and the hot heap, and which of it has huge pages.
 *
 * Each is an exclusive mimalloc arena: plain heaps would mix when a thread ends. */
#ifndef MEMPROF_LAYOUT_ARENAS_H
#define MEMPROF_LAYOUT_ARENAS_H

#include "base/compiler.h"
#include "thread_heap.h"

#include <memprof/layout_plan.h>

struct arena {
    uintptr_t start;
    size_t size_bytes; /* 0 for the ordinary heap, and if there was no room */
    heap_source source;
};

extern HIDDEN struct arena arenas[MEMPROF_HEAP_COUNT];

/* Whether hot memory is to get huge pages now. */
extern HIDDEN _Atomic bool arenas_use_huge_pages;

/* Sets the defaults by which mimalloc takes memory. Call it after mi_process_init. */
void arenas_tune_mimalloc(void);

void arenas_reserve(bool wants_huge_pages);

/* To be told when a thread starts to use the hot heap, and when such a thread ends. */
void arenas_add_hot_thread(void);
void arenas_remove_hot_thread(void);

static inline enum memprof_heap arenas_heap_of(const void *block) {
    for (enum memprof_heap heap = MEMPROF_HEAP_COLD; heap < MEMPROF_HEAP_COUNT; heap++)
        if ((uintptr_t)block - arenas[heap].start < arenas[heap].size_bytes)
            return heap;
    return MEMPROF_HEAP_ORDINARY;
}

#endif
