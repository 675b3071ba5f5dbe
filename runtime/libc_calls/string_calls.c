/* libc's string functions, counted by the bytes that they have to look at. */
#include "alloc/blocks.h"
#include "libc_calls/ranges.h"
#include "process/host.h"

#include <ctype.h>

static size_t bytes_of(const char *text) {
    return NEXT(strlen)(text) + 1;
}

static size_t bytes_within(const char *text, size_t limit) {
    return min_u64(NEXT(strnlen)(text, limit) + 1, limit);
}

static void count_through(const char *text, const char *last) {
    count_read(text, last ? (size_t)(last - text) + 1 : bytes_of(text));
}

INTERPOSE size_t strlen(const char *text) {
    size_t size_bytes = bytes_of(text);
    count_read(text, size_bytes);
    return size_bytes - 1;
}

INTERPOSE size_t strnlen(const char *text, size_t limit) {
    size_t length = NEXT(strnlen)(text, limit);
    count_read(text, min_u64(length + 1, limit));
    return length;
}

/* Through the first difference or terminator, on both sides. Returns `order`. */
FAST_PATH int count_comparison(int order, const char *first, const char *second, size_t limit,
                               bool ignores_case) {
    const unsigned char *a = (const unsigned char *)first;
    const unsigned char *b = (const unsigned char *)second;
    size_t same = 0;
    if (order == 0)
        same = libc.strnlen(first, limit);
    else
        while (same < limit && a[same] &&
               (ignores_case ? tolower(a[same]) == tolower(b[same]) : a[same] == b[same]))
            same++;
    count_read(first, min_u64(same + 1, limit));
    count_read(second, min_u64(same + 1, limit));
    return order;
}

INTERPOSE int strcmp(const char *first, const char *second) {
    return count_comparison(NEXT(strcmp)(first, second), first, second, PTRDIFF_MAX, false);
}

INTERPOSE int strncmp(const char *first, const char *second, size_t limit) {
    return count_comparison(NEXT(strncmp)(first, second, limit), first, second, limit, false);
}

INTERPOSE int strcasecmp(const char *first, const char *second) {
    return count_comparison(NEXT(strcasecmp)(first, second), first, second, PTRDIFF_MAX, true);
}

INTERPOSE int strncasecmp(const char *first, const char *second, size_t limit) {
    return count_comparison(NEXT(strncasecmp)(first, second, limit), first, second, limit, true);
}

INTERPOSE char *strchr(const char *text, int character) {
    char *found = NEXT(strchr)(text, character);
    count_through(text, found);
    return found;
}

INTERPOSE char *strrchr(const char *text, int character) {
    count_read(text, bytes_of(text));
    return libc.strrchr(text, character);
}

INTERPOSE char *strstr(const char *text, const char *wanted) {
    char *found = NEXT(strstr)(text, wanted);
    size_t wanted_length = libc.strlen(wanted);
    count_read(text, found ? (size_t)(found - text) + wanted_length : bytes_of(text));
    count_read(wanted, wanted_length + 1);
    return found;
}

static void count_scan(const char *text, const char *stop, const char *characters) {
    count_through(text, stop);
    count_read(characters, bytes_of(characters));
}

INTERPOSE size_t strspn(const char *text, const char *characters) {
    size_t length = NEXT(strspn)(text, characters);
    count_scan(text, text + length, characters);
    return length;
}

INTERPOSE size_t strcspn(const char *text, const char *characters) {
    size_t length = NEXT(strcspn)(text, characters);
    count_scan(text, text + length, characters);
    return length;
}

INTERPOSE char *strpbrk(const char *text, const char *characters) {
    char *found = NEXT(strpbrk)(text, characters);
    count_scan(text, found, characters);
    return found;
}

static char *copy_string(char *to, const char *from) {
    char *end = NEXT(stpcpy)(to, from);
    count_copy(to, from, (size_t)(end - to) + 1);
    return end;
}

INTERPOSE char *stpcpy(char *to, const char *from) {
    return copy_string(to, from);
}

ALIAS_OF(stpcpy) char *__stpcpy(char *to, const char *from);

INTERPOSE char *strcpy(char *to, const char *from) {
    copy_string(to, from);
    return to;
}

INTERPOSE char *strncpy(char *to, const char *from, size_t size_bytes) {
    size_t read_bytes = bytes_within(from, size_bytes);
    count_read(from, read_bytes);
    count_write(to, size_bytes);
    return libc.strncpy(to, from, size_bytes);
}

INTERPOSE char *strcat(char *to, const char *from) {
    size_t old_length = bytes_of(to) - 1;
    count_read(to, old_length);
    copy_string(to + old_length, from);
    return to;
}

INTERPOSE char *strncat(char *to, const char *from, size_t limit) {
    size_t length = NEXT(strnlen)(from, limit);
    count_read(from, min_u64(length + 1, limit));
    size_t old_length = libc.strlen(to);
    count_read(to, old_length);
    count_write(to + old_length, length + 1);
    return libc.strncat(to, from, limit);
}

/* glibc has these from 2.38. Offering them to the linker beside an older one would make a program's
 * configuration believe that they exist. The preload library can use them even when hidden. */
#if __GLIBC_PREREQ(2, 38)
#define SINCE_2_38 INTERPOSE
#else
#define SINCE_2_38 HIDDEN
#endif

static size_t copy_within(char *to, const char *from, size_t size_bytes) {
    size_t length = NEXT(strlen)(from);
    count_read(from, length + 1);
    if (size_bytes > 0) {
        size_t copied_bytes = min_u64(length, size_bytes - 1);
        *(char *)libc.mempcpy(to, from, copied_bytes) = '\0';
        count_write(to, copied_bytes + 1);
    }
    return length;
}

static size_t append_within(char *to, const char *from, size_t size_bytes) {
    size_t old_length = size_bytes > 0 ? NEXT(strnlen)(to, size_bytes) : 0;
    count_read(to, old_length);
    return old_length + copy_within(to + old_length, from, size_bytes - old_length);
}

#define DEFINE_BOUNDED_COPY(name, copy)                                                            \
    SINCE_2_38 size_t name(char *to, const char *from, size_t size_bytes) {                        \
        return copy(to, from, size_bytes);                                                         \
    }                                                                                              \
    INTERPOSE size_t __##name##_chk(char *to, const char *from, size_t size_bytes,                 \
                                    size_t capacity_bytes) {                                       \
        if (size_bytes > capacity_bytes)                                                           \
            __chk_fail();                                                                          \
        return copy(to, from, size_bytes);                                                         \
    }

DEFINE_BOUNDED_COPY(strlcpy, copy_within)
DEFINE_BOUNDED_COPY(strlcat, append_within)

/* As with calloc and realloc, filling the new block is not counted. */
static char *duplicate(const char *text, size_t limit, const struct call *call) {
    size_t length = NEXT(strnlen)(text, limit);
    count_read(text, min_u64(length + 1, limit));
    // NOLINTNEXTLINE(clang-analyzer-optin.portability.UnixAPI): no string has SIZE_MAX bytes
    char *copy = host.has_own_malloc ? malloc(length + 1) : blocks_allocate(length + 1, call);
    if (copy)
        *(char *)libc.mempcpy(copy, text, length) = '\0';
    return copy;
}

INTERPOSE char *strdup(const char *text) {
    DESCRIBE_CALL(strdup, "strdup");
    return duplicate(text, PTRDIFF_MAX, &call);
}

INTERPOSE char *__strdup(const char *text) {
    DESCRIBE_CALL(__strdup, "strdup");
    return duplicate(text, PTRDIFF_MAX, &call);
}

INTERPOSE char *strndup(const char *text, size_t limit) {
    DESCRIBE_CALL(strndup, "strndup");
    return duplicate(text, limit, &call);
}

/* Counts what was consumed, and the character that ended it. A bad base leaves `end` unset. The
 * symbol is spelt out, because libc's headers may redirect the C name to another. */
#define DEFINE_NUMBER_PARSER(type, name, symbol, arguments, ...)                                   \
    static type counted_##name(__VA_ARGS__) {                                                      \
        char *end = NULL;                                                                          \
        type value = NEXT(name) arguments;                                                         \
        if (end)                                                                                   \
            count_through(text, end);                                                              \
        if (end && rest)                                                                           \
            *rest = end;                                                                           \
        return value;                                                                              \
    }                                                                                              \
    ALIAS_OF(counted_##name) type exported_##name(__VA_ARGS__) __asm__(symbol);

#define DEFINE_INTEGER_PARSER(type, name, symbol)                                                  \
    DEFINE_NUMBER_PARSER(type, name, symbol, (text, &end, base), const char *text, char **rest,    \
                         int base)

#define DEFINE_INTEGER_PARSERS(type, name)                                                         \
    DEFINE_INTEGER_PARSER(type, name, #name)                                                       \
    DEFINE_INTEGER_PARSER(type, c23_##name, "__isoc23_" #name)

DEFINE_INTEGER_PARSERS(long, strtol)
DEFINE_INTEGER_PARSERS(long long, strtoll)
DEFINE_INTEGER_PARSERS(unsigned long, strtoul)
DEFINE_INTEGER_PARSERS(unsigned long long, strtoull)
DEFINE_NUMBER_PARSER(double, strtod, "strtod", (text, &end), const char *text, char **rest)

INTERPOSE int atoi(const char *text) {
    return (int)counted_strtol(text, NULL, 10);
}

INTERPOSE long atol(const char *text) {
    return counted_strtol(text, NULL, 10);
}

INTERPOSE long long atoll(const char *text) {
    return counted_strtoll(text, NULL, 10);
}
