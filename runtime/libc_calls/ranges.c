#include "libc_calls/ranges.h"

void count_range_slow(const void *start, size_t size_bytes, unsigned kinds) {
    runtime_ensure();
    shadow_add_range(start, size_bytes);
    if (mode_has(MODE_FIELDS) && size_bytes > 0)
        fields_count((uintptr_t)start, size_bytes, kinds, MEMPROF_RANGE_ACCESSES(size_bytes));
}
