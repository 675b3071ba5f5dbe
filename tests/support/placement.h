/* For tests of the layout library. */
#ifndef MEMPROF_TESTS_PLACEMENT_H
#define MEMPROF_TESTS_PLACEMENT_H

#include "test.h"

#ifdef __cplusplus
extern "C" {
#endif
__attribute__((weak)) unsigned __memprof_layout_heap_of(const void *block);
#ifdef __cplusplus
}
#endif

static inline const char *heap_of(const void *block) {
    static const char *const names[] = {"ordinary", "cold", "hot"};
    return names[__memprof_layout_heap_of ? __memprof_layout_heap_of(block) : 0];
}

#endif
