#include "base/text.h"

#include "base/memory.h"

uint32_t text_next_character(const char **text) {
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*text)++;
    if (bytes[0] < 0x80)
        return bytes[0];
    unsigned more = bytes[0] >= 0xf0 ? 3 : bytes[0] >= 0xe0 ? 2 : 1;
    uint32_t character = bytes[0] & (0x3fu >> more);
    for (unsigned index = 1; index <= more; index++) {
        if ((bytes[index] & 0xc0) != 0x80)
            return TEXT_REPLACEMENT;
        character = character << 6 | (bytes[index] & 0x3fu);
    }
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4 || character < least[more] || character > 0x10ffff ||
        (character >= 0xd800 && character <= 0xdfff))
        return TEXT_REPLACEMENT;
    *text += more;
    return character;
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
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
