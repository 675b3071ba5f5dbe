/* libc's functions on memory ranges, counted. */
#include "libc_calls/ranges.h"

/* The busiest functions try this, and leave the rest to a twin, so that they need no frame. */
FAST_PATH bool try_counting_both(const void *first, const void *second, size_t size_bytes) {
    uint64_t *base = LOAD_ACQUIRE(&shadow_plain_base);
    if (UNLIKELY(!base))
        return false;
    shadow_add_range_plainly(base, without_tag(first), size_bytes);
    shadow_add_range_plainly(base, without_tag(second), size_bytes);
    return true;
}

static SLOW_PATH void *move_slow(void *to, const void *from, size_t size_bytes) {
    count_copy(to, from, size_bytes);
    return libc.memmove(to, from, size_bytes);
}

static SLOW_PATH int compare_slow(const void *first, const void *second, size_t size_bytes) {
    count_read(first, size_bytes);
    count_read(second, size_bytes);
    return libc.memcmp(first, second, size_bytes);
}

/* The compiler passes call these three in place of their intrinsics. */
EXPORTED void *__memprof_memcpy(void *to, const void *from, size_t size_bytes) {
    return try_counting_both(to, from, size_bytes) ? libc.memcpy(to, from, size_bytes)
                                                   : move_slow(to, from, size_bytes);
}

EXPORTED void *__memprof_memmove(void *to, const void *from, size_t size_bytes) {
    return try_counting_both(to, from, size_bytes) ? libc.memmove(to, from, size_bytes)
                                                   : move_slow(to, from, size_bytes);
}

EXPORTED void *__memprof_memset(void *to, int byte, size_t size_bytes) {
    count_write(to, size_bytes);
    return libc.memset(to, byte, size_bytes);
}

/* Programs that were linked before glibc 2.14 ask for a memcpy that allows an overlap. */
ALIAS_OF(__memprof_memmove) void *memcpy(void *to, const void *from, size_t size_bytes);
ALIAS_OF(__memprof_memmove) void *memmove(void *to, const void *from, size_t size_bytes);
ALIAS_OF(__memprof_memset) void *memset(void *to, int byte, size_t size_bytes);

INTERPOSE void bzero(void *to, size_t size_bytes) {
    __memprof_memset(to, 0, size_bytes);
}

INTERPOSE void bcopy(const void *from, void *to, size_t size_bytes) {
    __memprof_memmove(to, from, size_bytes);
}

INTERPOSE void *mempcpy(void *to, const void *from, size_t size_bytes) {
    count_copy(to, from, size_bytes);
    return libc.mempcpy(to, from, size_bytes);
}

ALIAS_OF(mempcpy) void *__mempcpy(void *to, const void *from, size_t size_bytes);

INTERPOSE void *memccpy(void *to, const void *from, int byte, size_t size_bytes) {
    char *end = NEXT(memccpy)(to, from, byte, size_bytes);
    count_copy(to, from, end ? (size_t)(end - (char *)to) : size_bytes);
    return end;
}

/* All of both ranges, wherever they first differ, as in stock. */
INTERPOSE int memcmp(const void *first, const void *second, size_t size_bytes) {
    return try_counting_both(first, second, size_bytes) ? libc.memcmp(first, second, size_bytes)
                                                        : compare_slow(first, second, size_bytes);
}

ALIAS_OF(memcmp) int bcmp(const void *first, const void *second, size_t size_bytes);
ALIAS_OF(memcmp) int __memcmpeq(const void *first, const void *second, size_t size_bytes);

INTERPOSE void *memchr(const void *start, int byte, size_t size_bytes) {
    char *found = NEXT(memchr)(start, byte, size_bytes);
    count_read(start, found ? (size_t)(found - (const char *)start) + 1 : size_bytes);
    return found;
}

INTERPOSE void *memrchr(const void *start, int byte, size_t size_bytes) {
    void *found = NEXT(memrchr)(start, byte, size_bytes);
    count_read(start, size_bytes);
    return found;
}

/* The array once; the comparison function counts its own accesses. */
INTERPOSE void qsort(void *array, size_t count, size_t element_bytes,
                     int (*compare)(const void *, const void *)) {
    NEXT(qsort)(array, count, element_bytes, compare);
    count_range(array, count * element_bytes, ACCESS_READ | ACCESS_WRITE);
}
