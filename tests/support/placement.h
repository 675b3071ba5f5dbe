/* For tests of the layout library. */
#ifndef MEMPROF_TESTS_PLACEMENT_H
#define MEMPROF_TESTS_PLACEMENT_H

#include "test.h"

#ifdef __cplusplus
extern "C" {
#endif
__attribute__((weak)) void *mi_arena_area(int id, size_t *size);
#ifdef __cplusplus
}
#endif

/* Asks mimalloc, whose first two arenas are the cold and the hot heap. */
static inline const char *heap_of(const void *block) {
    for (int id = 1; id <= 2 && mi_arena_area; id++) {
        size_t size = 0;
        uintptr_t start = (uintptr_t)mi_arena_area(id, &size);
        if ((uintptr_t)block - start < size)
            return id == 1 ? "cold" : "hot";
    }
    return "ordinary";
}

#endif
