#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>

void *resize_array(void *array, size_t count, size_t element_bytes) {
    array = reallocarray(array, count ? count : 1, element_bytes);
    if (!array)
        fail("out of memory");
    return array;
}

void *zeroed_array(size_t count, size_t element_bytes) {
    void *array = calloc(count ? count : 1, element_bytes);
    if (!array)
        fail("out of memory");
    return array;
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
