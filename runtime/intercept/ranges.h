/* Counts the ranges that libc's functions read and write. */
#ifndef MEMPROF_INTERCEPT_RANGES_H
#define MEMPROF_INTERCEPT_RANGES_H

#include "heap/fields.h"
#include "intercept/interpose.h"

FAST_PATH void count_range(const void *start, size_t size_bytes, unsigned kinds) {
    shadow_add_range(start, size_bytes);
    if (UNLIKELY(fields_are_counted()) && size_bytes > 0)
        fields_count((uintptr_t)start, size_bytes, kinds, MEMPROF_RANGE_ACCESSES(size_bytes));
}

FAST_PATH void count_read(const void *start, size_t size_bytes) {
    count_range(start, size_bytes, ACCESS_READ);
}

FAST_PATH void count_write(const void *start, size_t size_bytes) {
    count_range(start, size_bytes, ACCESS_WRITE);
}

#endif
