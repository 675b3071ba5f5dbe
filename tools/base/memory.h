/* Allocation that ends the program, with a message, instead of failing. */
#ifndef MEMPROF_TOOLS_MEMORY_H
#define MEMPROF_TOOLS_MEMORY_H

#include "base/fail.h"

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

void *resize_array(void *array, size_t count, size_t element_bytes);

PRINTF_LIKE(1) char *format_text(const char *format, ...);

#endif
