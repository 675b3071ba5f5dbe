#include "base/text.h"

#include "base/memory.h"

#include <errno.h>
#include <iconv.h>

enum { LONGEST_CHARACTER_BYTES = 4, LAST_ASCII = 0x7f, LAST_UNICODE = 0x10ffff };

/* Unlike mbrtowc, this conversion is built into glibc and needs no locale to be installed. */
static iconv_t utf8_decoder(void) {
    static iconv_t decoder;
    if (!decoder)
        decoder = iconv_open("WCHAR_T", "UTF-8");
    if ((intptr_t)decoder == -1)
        fail("cannot decode UTF-8: %s", strerror(errno));
    return decoder;
}

static uint32_t next_beyond_ascii(const char **text) {
    uint32_t character = UINT32_MAX;
    char *input = (char *)*text, *output = (char *)&character;
    size_t input_bytes = strnlen(input, LONGEST_CHARACTER_BYTES), output_bytes = sizeof character;
    iconv(utf8_decoder(), &input, &input_bytes, &output, &output_bytes);
    bool is_valid = character <= LAST_UNICODE;
    *text = is_valid ? input : *text + 1;
    return is_valid ? character : TEXT_REPLACEMENT;
}

uint32_t text_next_character(const char **text) {
    return (unsigned char)**text <= LAST_ASCII ? (unsigned char)*(*text)++
                                               : next_beyond_ascii(text);
}

static bool is_control(uint32_t character) {
    return character < 0x20 || (character >= 0x7f && character < 0xa0) || character == 0x2028 ||
           character == 0x2029;
}

void text_write_printable(FILE *stream, const char *text) {
    for (const char *start = text; *start; start = text) {
        uint32_t character = text_next_character(&text);
        if (is_control(character) || character == TEXT_REPLACEMENT)
            putc_unlocked('?', stream);
        else
            fwrite_unlocked(start, 1, (size_t)(text - start), stream);
    }
}

/* By hand, because JSON libraries leave "<!" as it is, and do not replace invalid bytes. */
void text_write_quoted(FILE *stream, const char *text) {
    putc_unlocked('"', stream);
    const char *plain = text;
    for (const char *start = text; *start; start = text) {
        uint32_t character = text_next_character(&text);
        /* Only "</" and "<!" mean anything inside a script element. */
        bool opens_markup = character == '<' && (*text == '/' || *text == '!');
        bool is_quoting = character == '"' || character == '\\';
        if (!is_quoting && !opens_markup && !is_control(character) && character != TEXT_REPLACEMENT)
            continue;
        fwrite_unlocked(plain, 1, (size_t)(start - plain), stream);
        fprintf(stream, is_quoting ? "\\%c" : "\\u%04x", character);
        plain = text;
    }
    fputs_unlocked(plain, stream);
    putc_unlocked('"', stream);
}

char *text_copy_valid(const char *text) {
    char *copy = format_text("%s", text);
    for (const char *next = copy; *next;) {
        char *start = copy + (next - copy);
        if (text_next_character(&next) == TEXT_REPLACEMENT && next == start + 1)
            *start = '?';
    }
    return copy;
}

const char *base_name(const char *path) {
    return basename(path);
}
