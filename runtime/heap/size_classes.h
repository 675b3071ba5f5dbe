/* The sizes of slab blocks: every multiple of 64 bytes up to 512, then four steps per doubling. */
#ifndef MEMPROF_HEAP_SIZE_CLASSES_H
#define MEMPROF_HEAP_SIZE_CLASSES_H

#include "base/compiler.h"

#include <memprof/shadow.h>

#define SIZE_CLASS_MAX_BYTES (256 * KIB)
enum { SIZE_CLASS_COUNT = 44 };

/* `size_bytes` is from 1 to SIZE_CLASS_MAX_BYTES. */
FAST_PATH unsigned size_class_of(size_t size_bytes) {
    size_t granules = (size_bytes - 1) >> MEMPROF_GRANULE_SHIFT;
    if (LIKELY(granules < 8))
        return (unsigned)granules;
    unsigned step_log2 = floor_log2(granules) - 2;
    return 4 * step_log2 + (unsigned)(granules >> step_log2);
}

static inline size_t size_class_bytes(unsigned size_class) {
    size_t granules = size_class + 1;
    if (size_class >= 8)
        granules = (size_t)(size_class % 4 + 5) << (size_class / 4 - 1);
    return granules << MEMPROF_GRANULE_SHIFT;
}

#endif
