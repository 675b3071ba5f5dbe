#include "base/memory.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HUGE_PAGE_BYTES = 2 << 20 };

/* Page faults and TLB misses are much of the time that a large profile takes. */
static void *prefer_huge_pages(void *array, size_t size_bytes) {
    size_t offset = (uintptr_t)array % (size_t)getpagesize();
    if (size_bytes >= HUGE_PAGE_BYTES)
        madvise((char *)array - offset, offset + malloc_usable_size(array), MADV_HUGEPAGE);
    return array;
}

void *resize_array(void *array, size_t count, size_t element_bytes) {
    array = reallocarray(array, count ? count : 1, element_bytes);
    if (!array)
        fail("out of memory");
    return prefer_huge_pages(array, count * element_bytes);
}

void *zeroed_array(size_t count, size_t element_bytes) {
    void *array = calloc(count ? count : 1, element_bytes);
    if (!array)
        fail("out of memory");
    return prefer_huge_pages(array, count * element_bytes);
}

void sort_array(void *array, size_t count, size_t element_bytes,
                int (*compare)(const void *, const void *, void *), void *argument) {
    if (count > 1)
        qsort_r(array, count, element_bytes, compare, argument);
}

char *format_text_list(const char *format, va_list arguments) {
    char *text;
    if (vasprintf(&text, format, arguments) < 0)
        fail("out of memory");
    return text;
}

char *format_text(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text_list(format, arguments);
    va_end(arguments);
    return text;
}
