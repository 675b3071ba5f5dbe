#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void *resize_array(void *array, size_t count, size_t element_bytes) {
    array = reallocarray(array, count ? count : 1, element_bytes);
    if (!array)
        fail("out of memory");
    return array;
}

char *format_text(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text;
    if (vasprintf(&text, format, arguments) < 0)
        fail("out of memory");
    va_end(arguments);
    return text;
}
