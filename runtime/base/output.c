#include "base/output.h"

#include "base/libc.h"
#include "base/system.h"

int output_flush(struct output *output) {
    if (output->fd >= 0) {
        if (!output->error && output->used_bytes > 0)
            output->error = -system_write_all(output->fd, output->buffer, output->used_bytes);
        output->used_bytes = 0;
    }
    return output->error;
}

void output_bytes(struct output *output, const void *data, size_t size_bytes) {
    const char *next = data;
    while (size_bytes > 0 && !output->error) {
        size_t part_bytes = min_u64(size_bytes, output->capacity_bytes - output->used_bytes);
        glibc.memcpy(output->buffer + output->used_bytes, next, part_bytes);
        output->used_bytes += part_bytes;
        next += part_bytes;
        size_bytes -= part_bytes;
        if (output->fd < 0) {
            output->buffer[output->used_bytes] = '\0';
            output->error = size_bytes > 0 ? ENAMETOOLONG : 0;
        } else if (size_bytes > 0) {
            output_flush(output);
        }
    }
}

struct number_style {
    unsigned base;
    size_t width;
    char padding;
};

static void put_number(struct output *output, uint64_t magnitude, bool is_negative,
                       struct number_style style) {
    char text[32];
    char *end = text + sizeof text;
    char *first = end;
    do {
        *--first = "0123456789abcdef"[magnitude % style.base];
        magnitude /= style.base;
    } while (magnitude > 0);
    if (is_negative)
        *--first = '-';
    while ((size_t)(end - first) < style.width && first > text)
        *--first = style.padding;
    output_bytes(output, first, (size_t)(end - first));
}

/* Prints one conversion, given the text after its '%'. Returns the text after it. */
static const char *put_conversion(struct output *output, const char *spec, va_list *arguments) {
    struct number_style style = {.base = 10, .padding = *spec == '0' ? '0' : ' '};
    for (; *spec >= '0' && *spec <= '9'; spec++)
        style.width = style.width * 10 + (size_t)(*spec - '0');
    size_t precision = SIZE_MAX;
    if (spec[0] == '.' && spec[1] == '*') {
        precision = (size_t)va_arg(*arguments, int);
        spec += 2;
    }
    bool is_long = *spec == 'l' || *spec == 'z';
    spec += is_long;

    if (*spec == 's') {
        const char *text = va_arg(*arguments, const char *);
        output_bytes(output, text, glibc.strnlen(text, precision));
    } else if (*spec == 'c') {
        char character = (char)va_arg(*arguments, int);
        output_bytes(output, &character, 1);
    } else if (*spec == 'd') {
        int64_t value = is_long ? va_arg(*arguments, long) : va_arg(*arguments, int);
        put_number(output, value < 0 ? -(uint64_t)value : (uint64_t)value, value < 0, style);
    } else if (*spec == 'u' || *spec == 'x') {
        uint64_t value = is_long ? va_arg(*arguments, unsigned long) : va_arg(*arguments, unsigned);
        style.base = *spec == 'x' ? 16 : 10;
        put_number(output, value, false, style);
    } else {
        output_bytes(output, spec, 1);
    }
    return spec + 1;
}

void output_format_list(struct output *output, const char *format, va_list arguments) {
    va_list rest;
    va_copy(rest, arguments);
    while (*format) {
        size_t literal_bytes = glibc.strcspn(format, "%");
        output_bytes(output, format, literal_bytes);
        format += literal_bytes;
        if (*format == '%')
            format = put_conversion(output, format + 1, &rest);
    }
    va_end(rest);
}

void output_format(struct output *output, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    output_format_list(output, format, arguments);
    va_end(arguments);
}
