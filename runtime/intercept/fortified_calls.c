/* The forms that _FORTIFY_SOURCE substitutes, where the check can be made before the plain call.
 * `capacity` is the destination's, in bytes. */
#include "intercept/interpose.h"

static void require_room(size_t needed_bytes, size_t capacity_bytes) {
    if (needed_bytes > capacity_bytes)
        __chk_fail();
}

#define DEFINE_CHECKED(type, name, needed_bytes, arguments, ...)                                   \
    INTERPOSE type __##name##_chk(__VA_ARGS__) {                                                   \
        require_room(needed_bytes, capacity);                                                      \
        return name arguments;                                                                     \
    }

#define DEFINE_CHECKED_COPY(type, name, needed_bytes)                                              \
    DEFINE_CHECKED(type *, name, needed_bytes, (to, from, size), type *to, const type *from,       \
                   size_t size, size_t capacity)

#define DEFINE_CHECKED_STRING_COPY(name, kept_length)                                              \
    DEFINE_CHECKED(char *, name, (kept_length) + NEXT(strlen)(from) + 1, (to, from), char *to,     \
                   const char *from, size_t capacity)

DEFINE_CHECKED_COPY(void, memcpy, size)
DEFINE_CHECKED_COPY(void, memmove, size)
DEFINE_CHECKED_COPY(void, mempcpy, size)
DEFINE_CHECKED_COPY(char, strncpy, size)
DEFINE_CHECKED_COPY(char, strncat, NEXT(strnlen)(to, capacity) + NEXT(strnlen)(from, size) + 1)
DEFINE_CHECKED_STRING_COPY(strcpy, 0)
DEFINE_CHECKED_STRING_COPY(stpcpy, 0)
DEFINE_CHECKED_STRING_COPY(strcat, NEXT(strnlen)(to, capacity))
DEFINE_CHECKED(void *, memset, size, (to, byte, size), void *to, int byte, size_t size,
               size_t capacity)
DEFINE_CHECKED(ssize_t, read, size, (fd, to, size), int fd, void *to, size_t size, size_t capacity)
DEFINE_CHECKED(ssize_t, pread, size, (fd, to, size, offset), int fd, void *to, size_t size,
               off_t offset, size_t capacity)
DEFINE_CHECKED(ssize_t, pread64, size, (fd, to, size, offset), int fd, void *to, size_t size,
               off_t offset, size_t capacity)
DEFINE_CHECKED(ssize_t, recv, size, (fd, to, size, flags), int fd, void *to, size_t size,
               size_t capacity, int flags)
DEFINE_CHECKED(size_t, fread, saturating_product(size, count), (to, size, count, stream), void *to,
               size_t capacity, size_t size, size_t count, FILE *stream)
