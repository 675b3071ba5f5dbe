#include "write/terminal.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdarg.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { DEFAULT_WIDTH = 80, LEAST_WIDTH = 40 };

struct terminal terminal_on(FILE *stream) {
    progress_clear();
    struct terminal terminal = {stream, DEFAULT_WIDTH, false, 0};
    if (!isatty(fileno(stream)))
        return terminal;
    struct winsize size;
    if (ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0)
        terminal.width = size.ws_col < LEAST_WIDTH ? LEAST_WIDTH : size.ws_col;
    const char *refusal = getenv("NO_COLOR");
    const char *kind = getenv("TERM");
    terminal.has_colour = !(refusal && *refusal) && !(kind && !strcmp(kind, "dumb"));
    return terminal;
}

/* In characters. wcwidth would make a report's text depend on the locale. */
size_t terminal_text_width(const char *text) {
    size_t width = 0;
    for (; *text; width++)
        text_next_character(&text);
    return width;
}

static void put(struct terminal *terminal, enum style style, const char *text) {
    static const char *const codes[] = {"", "1", "2", "31", "36", "32"};
    bool is_styled = terminal->has_colour && style != STYLE_PLAIN;
    if (is_styled)
        fprintf(terminal->stream, "\033[%sm", codes[style]);
    text_write_printable(terminal->stream, text);
    if (is_styled)
        fputs("\033[0m", terminal->stream);
    terminal->column += terminal_text_width(text);
}

void terminal_print(struct terminal *terminal, enum style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text_list(format, arguments);
    va_end(arguments);
    put(terminal, style, text);
    free(text);
}

static const char *skip_characters(const char *text, size_t count) {
    for (; count > 0; count--)
        text_next_character(&text);
    return text;
}

void terminal_print_fitted(struct terminal *terminal, enum style style, const char *text,
                           size_t width) {
    size_t whole = terminal_text_width(text);
    if (whole <= width || width < 8) {
        put(terminal, style, text);
        return;
    }
    size_t head = (width - 3) / 3; /* a name ends with its most telling part */
    terminal_print(terminal, style, "%.*s...%s", (int)(skip_characters(text, head) - text), text,
                   skip_characters(text, whole - (width - 3 - head)));
}

void terminal_print_wrapped(struct terminal *terminal, enum style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text_list(format, arguments);
    va_end(arguments);
    size_t indent = terminal->column;
    size_t room = terminal->width > indent + 20 ? terminal->width - indent : 20;
    char *line = text;
    while (terminal_text_width(line) > room) {
        char *end = memrchr(line, ' ', (size_t)(skip_characters(line, room) - line) + 1);
        end = end ? end : strchr(line, ' ');
        if (!end)
            break;
        *end = '\0';
        terminal_print_fitted(terminal, style, line, room);
        terminal_end_line(terminal);
        terminal_move_to(terminal, indent);
        line = end + 1;
    }
    terminal_print_fitted(terminal, style, line, room);
    free(text);
}

void terminal_move_to(struct terminal *terminal, size_t column) {
    for (; terminal->column < column; terminal->column++)
        putc(' ', terminal->stream);
}

void terminal_end_line(struct terminal *terminal) {
    putc('\n', terminal->stream);
    terminal->column = 0;
}
