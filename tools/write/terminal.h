/* Text that fits a terminal, in colour where that is wanted. */
#ifndef MEMPROF_TOOLS_TERMINAL_H
#define MEMPROF_TOOLS_TERMINAL_H

#include "base/fail.h"

#include <stdbool.h>
#include <stdio.h>

enum style { STYLE_PLAIN, STYLE_STRONG, STYLE_FAINT, STYLE_RED, STYLE_BLUE, STYLE_GREEN };

struct terminal {
    FILE *stream;
    size_t width; /* 80 unless the stream is a terminal */
    bool has_colour;
    size_t column;
};

struct terminal terminal_on(FILE *stream);

/* Control characters are shown as '?', so a line ends only with terminal_end_line. */
PRINTF_LIKE(3)
void terminal_print(struct terminal *terminal, enum style style, const char *format, ...);

/* Prints at most `width` characters, with dots in place of the middle of a longer text. */
void terminal_print_fitted(struct terminal *terminal, enum style style, const char *text,
                           size_t width);

/* Prints the words, going on to further lines that are indented as far as this one has got. */
PRINTF_LIKE(3)
void terminal_print_wrapped(struct terminal *terminal, enum style style, const char *format, ...);

void terminal_move_to(struct terminal *terminal, size_t column);
void terminal_end_line(struct terminal *terminal);

size_t terminal_text_width(const char *text);

#endif
