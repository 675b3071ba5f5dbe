/* The forms that _FORTIFY_SOURCE substitutes, counted as the plain calls are. `capacity` is the
 * destination's, in bytes.
 *
 * None of them calls the plain function, which may be the program's own. libc's do not either. */
#include "libc_calls/ranges.h"

/* `counting` is an expression, evaluated after the call. It can use the call's `result`. */
#define DEFINE_CHECKED(type, name, arguments, counting, ...)                                       \
    INTERPOSE type __##name##_chk(__VA_ARGS__) {                                                   \
        type result = NEXT(__##name##_chk) arguments;                                              \
        counting;                                                                                  \
        return result;                                                                             \
    }

#define DEFINE_CHECKED_COPY(type, name, counting)                                                  \
    DEFINE_CHECKED(type *, name, (to, from, size, capacity), counting, type *to, const type *from, \
                   size_t size, size_t capacity)

#define DEFINE_CHECKED_STRING_COPY(name, counting)                                                 \
    DEFINE_CHECKED(char *, name, (to, from, capacity), counting, char *to, const char *from,       \
                   size_t capacity)

static void count_padded_copy(char *to, const char *from, size_t size_bytes) {
    count_read(from, min_u64(libc.strnlen(from, size_bytes) + 1, size_bytes));
    count_write(to, size_bytes);
}

static void count_received(void *to, ssize_t result, size_t size_bytes) {
    if (result > 0) /* MSG_TRUNC reports more than the buffer took */
        count_write(to, min_u64((size_t)result, size_bytes));
}

static void count_before_appending(char *to, const char *from, size_t limit, size_t capacity) {
    size_t length = NEXT(strnlen)(from, limit);
    size_t old_length = libc.strnlen(to, capacity);
    count_read(from, min_u64(length + 1, limit));
    count_read(to, old_length);
    count_write(to + old_length, length + 1);
}

DEFINE_CHECKED_COPY(void, memcpy, count_copy(to, from, size))
DEFINE_CHECKED_COPY(void, memmove, count_copy(to, from, size))
DEFINE_CHECKED_COPY(void, mempcpy, count_copy(to, from, size))
DEFINE_CHECKED_COPY(char, strncpy, count_padded_copy(to, from, size))
DEFINE_CHECKED_STRING_COPY(strcpy, count_copy(to, from, libc.strlen(to) + 1))
DEFINE_CHECKED_STRING_COPY(stpcpy, count_copy(to, from, (size_t)(result - to) + 1))
DEFINE_CHECKED(void *, memset, (to, byte, size, capacity), count_write(to, size), void *to,
               int byte, size_t size, size_t capacity)
DEFINE_CHECKED(ssize_t, read, (fd, to, size, capacity), count_received(to, result, size), int fd,
               void *to, size_t size, size_t capacity)
DEFINE_CHECKED(ssize_t, pread, (fd, to, size, offset, capacity), count_received(to, result, size),
               int fd, void *to, size_t size, off_t offset, size_t capacity)
DEFINE_CHECKED(ssize_t, pread64, (fd, to, size, offset, capacity), count_received(to, result, size),
               int fd, void *to, size_t size, off_t offset, size_t capacity)
DEFINE_CHECKED(ssize_t, recv, (fd, to, size, capacity, flags), count_received(to, result, size),
               int fd, void *to, size_t size, size_t capacity, int flags)
DEFINE_CHECKED(size_t, fread, (to, capacity, size, count, stream), count_write(to, result *size),
               void *to, size_t capacity, size_t size, size_t count, FILE *stream)

INTERPOSE char *__strcat_chk(char *to, const char *from, size_t capacity) {
    count_before_appending(to, from, PTRDIFF_MAX, capacity);
    return libc.__strcat_chk(to, from, capacity);
}

INTERPOSE char *__strncat_chk(char *to, const char *from, size_t limit, size_t capacity) {
    count_before_appending(to, from, limit, capacity);
    return libc.__strncat_chk(to, from, limit, capacity);
}
