/* The printf family, counted: the format, the strings that it prints, and the buffer it fills. */
#include "libc_calls/ranges.h"

#include <printf.h>
#include <stdarg.h>

static const char *skip_digits(const char *text, size_t *value) {
    for (*value = 0; *text >= '0' && *text <= '9'; text++)
        *value = min_u64(*value * 10 + (size_t)(*text - '0'), PTRDIFF_MAX / 16);
    return text;
}

static bool is_one_of(char character, const char *characters) {
    while (*characters && *characters != character)
        characters++;
    return *characters;
}

/* Whether %b, %B or the likes of %w32d takes one integer. That depends on the version of glibc, and
 * on what the program has registered, so libc is asked. */
static bool takes_an_integer(const char *start, const char *last) {
    char format[8] = "%";
    size_t size_bytes = (size_t)(last - start) + 1;
    if (size_bytes > sizeof format - 2)
        return false;
    libc.memcpy(format + 1, start, size_bytes);
    int types[16]; /* a program's own parser may fill in more than it is asked for */
    if (parse_printf_format(format, COUNT_OF(types), types) != 1)
        return false;
    return (types[0] & ~PA_FLAG_MASK) == PA_INT || types[0] == PA_CHAR;
}

/* Takes the arguments of one conversion, given the text after its '%'. Returns the text after it,
 * or NULL if it is numbered or of a kind that the program has registered: the types of the
 * remaining arguments are then unknown. */
static const char *count_conversion(const char *spec, va_list *arguments) {
    while (is_one_of(*spec, "-+ #0'I"))
        spec++;
    size_t width, precision = PTRDIFF_MAX;
    bool has_star = *spec == '*';
    spec = skip_digits(spec + has_star, &width);
    if (*spec == '$')
        return NULL;
    if (has_star)
        va_arg(*arguments, int);
    if (spec[0] == '.' && spec[1] == '*') {
        int given = va_arg(*arguments, int);
        precision = given < 0 ? precision : (size_t)given;
        spec += 2;
    } else if (spec[0] == '.') {
        spec = skip_digits(spec + 1, &precision);
    }
    const char *modifiers = spec;
    while (is_one_of(*spec, "hlLqjzZt"))
        spec++;
    if (*spec == 'w')
        spec = skip_digits(spec + 1 + (spec[1] == 'f'), &width);
    bool is_plain = spec == modifiers;
    if ((*modifiers == 'w' || is_one_of(*spec, "bB")) && !takes_an_integer(modifiers, spec))
        return NULL;

    if (*spec == 's' && is_plain) {
        const char *text = va_arg(*arguments, const char *);
        if (text)
            count_read(text, min_u64(libc.strnlen(text, precision) + 1, precision));
    } else if (is_one_of(*spec, "diouxXbBcCsSpn")) {
        va_arg(*arguments, long); /* every integer and pointer takes one word */
    } else if (is_one_of(*spec, "eEfFgGaA")) {
        // NOLINTNEXTLINE(bugprone-branch-clone): the types differ
        if (is_one_of(*modifiers, "Lq") || spec - modifiers > 1)
            va_arg(*arguments, long double);
        else
            va_arg(*arguments, double);
    } else if (!is_one_of(*spec, "%m")) {
        return NULL;
    }
    return spec + 1;
}

static void count_inputs(const char *format, va_list arguments) {
    runtime_ensure();
    if (!format)
        return;
    count_read(format, libc.strlen(format) + 1);
    va_list rest;
    va_copy(rest, arguments);
    while (format && (format = libc.strchr(format, '%')))
        format = count_conversion(format + 1, &rest);
    va_end(rest);
}

static int count_output(int length, const char *buffer, size_t capacity_bytes) {
    if (length >= 0)
        count_write(buffer, min_u64((size_t)length + 1, capacity_bytes));
    return length;
}

static int count_new_block(int length, char *const *result) {
    return length < 0 ? length : count_output(length, *result, SIZE_MAX);
}

/* Defines NAME and its va_list form, given the call that prints. The last parameter is `format`. */
#define DEFINE_PRINTF(name, list_name, call, ...)                                                  \
    INTERPOSE int list_name(__VA_ARGS__, va_list arguments) {                                      \
        count_inputs(format, arguments);                                                           \
        return call;                                                                               \
    }                                                                                              \
    INTERPOSE int name(__VA_ARGS__, ...) {                                                         \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        count_inputs(format, arguments);                                                           \
        int length = call;                                                                         \
        va_end(arguments);                                                                         \
        return length;                                                                             \
    }

DEFINE_PRINTF(printf, vprintf, libc.vfprintf(stdout, format, arguments), const char *format)
DEFINE_PRINTF(fprintf, vfprintf, libc.vfprintf(stream, format, arguments), FILE *stream,
              const char *format)
DEFINE_PRINTF(dprintf, vdprintf, libc.vdprintf(fd, format, arguments), int fd, const char *format)
DEFINE_PRINTF(sprintf, vsprintf, count_output(libc.vsprintf(to, format, arguments), to, SIZE_MAX),
              char *to, const char *format)
DEFINE_PRINTF(snprintf, vsnprintf,
              count_output(libc.vsnprintf(to, size_bytes, format, arguments), to, size_bytes),
              char *to, size_t size_bytes, const char *format)
DEFINE_PRINTF(asprintf, vasprintf,
              count_new_block(libc.vasprintf(result, format, arguments), result), char **result,
              const char *format)

/* The forms that _FORTIFY_SOURCE substitutes. */
DEFINE_PRINTF(__printf_chk, __vprintf_chk, libc.__vfprintf_chk(stdout, level, format, arguments),
              int level, const char *format)
DEFINE_PRINTF(__fprintf_chk, __vfprintf_chk, libc.__vfprintf_chk(stream, level, format, arguments),
              FILE *stream, int level, const char *format)
DEFINE_PRINTF(__dprintf_chk, __vdprintf_chk, libc.__vdprintf_chk(fd, level, format, arguments),
              int fd, int level, const char *format)
DEFINE_PRINTF(__sprintf_chk, __vsprintf_chk,
              count_output(libc.__vsprintf_chk(to, level, capacity, format, arguments), to,
                           SIZE_MAX),
              char *to, int level, size_t capacity, const char *format)
DEFINE_PRINTF(__snprintf_chk, __vsnprintf_chk,
              count_output(libc.__vsnprintf_chk(to, size_bytes, level, capacity, format, arguments),
                           to, size_bytes),
              char *to, size_t size_bytes, int level, size_t capacity, const char *format)
DEFINE_PRINTF(__asprintf_chk, __vasprintf_chk,
              count_new_block(libc.__vasprintf_chk(result, level, format, arguments), result),
              char **result, int level, const char *format)
