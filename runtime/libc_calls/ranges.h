/* Counts the ranges that libc's functions read and write. */
#ifndef MEMPROF_LIBC_CALLS_RANGES_H
#define MEMPROF_LIBC_CALLS_RANGES_H

#include "base/libc.h"
#include "counters/fields.h"
#include "counters/shadow.h"
#include "process/entrance.h"

#include <arch.h>

/* Starts the runtime if need be. */
void count_range_slow(const void *start, size_t size_bytes, unsigned kinds);

FAST_PATH const void *without_tag(const void *pointer) {
    return (const void *)arch_untag((uintptr_t)pointer);
}

FAST_PATH void count_range(const void *start, size_t size_bytes, unsigned kinds) {
    uint64_t *base = LOAD_ACQUIRE(&shadow_plain_base);
    if (LIKELY(base))
        shadow_add_range_plainly(base, without_tag(start), size_bytes);
    else
        count_range_slow(without_tag(start), size_bytes, kinds);
}

FAST_PATH void count_read(const void *start, size_t size_bytes) {
    count_range(start, size_bytes, ACCESS_READ);
}

FAST_PATH void count_write(const void *start, size_t size_bytes) {
    count_range(start, size_bytes, ACCESS_WRITE);
}

FAST_PATH void count_copy(void *to, const void *from, size_t size_bytes) {
    count_read(from, size_bytes);
    count_write(to, size_bytes);
}

#endif
