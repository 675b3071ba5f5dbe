/* Buffered and formatted output that never allocates. */
#ifndef MEMPROF_BASE_OUTPUT_H
#define MEMPROF_BASE_OUTPUT_H

#include "base/compiler.h"

#include <stdarg.h>

struct output {
    int fd;    /* negative: there is only the buffer, and overflowing it is an error */
    int error; /* the first error number; nothing is written after it */
    char *buffer;
    size_t capacity_bytes;
    size_t used_bytes;
};

static inline struct output output_to_fd(int fd, char *buffer, size_t capacity_bytes) {
    return (struct output){.fd = fd, .buffer = buffer, .capacity_bytes = capacity_bytes};
}

/* The buffer holds a terminated string at all times. */
static inline struct output output_to_string(char *buffer, size_t capacity_bytes) {
    buffer[0] = '\0';
    return output_to_fd(-1, buffer, capacity_bytes - 1);
}

void output_bytes(struct output *output, const void *data, size_t size_bytes);

/* Knows %s, %.*s, %c, %%, and %d, %u and %x with a width, a zero flag and an l or z modifier. */
PRINTF_LIKE(2) void output_format(struct output *output, const char *format, ...);
void output_format_list(struct output *output, const char *format, va_list arguments);

/* Returns 0, or the first error number. */
int output_flush(struct output *output);

#endif
