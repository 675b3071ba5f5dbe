/* For tests that choose a heap as hinted code does. */
#ifndef MEMPROF_TESTS_HINTS_H
#define MEMPROF_TESTS_HINTS_H

#include "placement.h"

enum { ORDINARY, COLD, HOT, HEAP_COUNT };

#ifdef __cplusplus
extern "C" {
#endif
unsigned __memprof_layout_swap_hint_v1(unsigned hint);
#ifdef __cplusplus
}
#endif

static inline void use_heap(unsigned heap) {
    __memprof_layout_swap_hint_v1(heap);
}

static inline bool is_in_heap(const void *block, unsigned heap) {
    return __memprof_layout_heap_of(block) == heap;
}

#endif
