/* libc's functions on memory ranges, counted. */
#include "intercept/ranges.h"

FAST_PATH void count_copy(void *to, const void *from, size_t size_bytes) {
    startup_ensure();
    count_read(from, size_bytes);
    count_write(to, size_bytes);
}

/* The compiler passes call these three in place of their intrinsics. */
EXPORTED void *__memprof_memcpy(void *to, const void *from, size_t size_bytes) {
    count_copy(to, from, size_bytes);
    return libc.memcpy(to, from, size_bytes);
}

EXPORTED void *__memprof_memmove(void *to, const void *from, size_t size_bytes) {
    count_copy(to, from, size_bytes);
    return libc.memmove(to, from, size_bytes);
}

EXPORTED void *__memprof_memset(void *to, int byte, size_t size_bytes) {
    startup_ensure();
    count_write(to, size_bytes);
    return libc.memset(to, byte, size_bytes);
}

ALIAS_OF(__memprof_memcpy) void *memcpy(void *to, const void *from, size_t size_bytes);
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

INTERPOSE void *memccpy(void *to, const void *from, int byte, size_t size_bytes) {
    char *end = NEXT(memccpy)(to, from, byte, size_bytes);
    count_copy(to, from, end ? (size_t)(end - (char *)to) : size_bytes);
    return end;
}

/* All of both ranges, wherever they first differ, as in stock. */
INTERPOSE int memcmp(const void *first, const void *second, size_t size_bytes) {
    startup_ensure();
    count_read(first, size_bytes);
    count_read(second, size_bytes);
    return libc.memcmp(first, second, size_bytes);
}

ALIAS_OF(memcmp) int bcmp(const void *first, const void *second, size_t size_bytes);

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
