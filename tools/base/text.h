/* Writes other people's text so that it stays text. */
#ifndef MEMPROF_TOOLS_TEXT_H
#define MEMPROF_TOOLS_TEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { TEXT_REPLACEMENT = 0xfffd };

/* Decodes a UTF-8 character and moves past it. A byte that starts none gives TEXT_REPLACEMENT. */
uint32_t text_next_character(const char **text);

/* For a terminal: control characters and invalid bytes become '?'. */
void text_write_printable(FILE *stream, const char *text);

/* A quoted string that JSON and YAML read alike, and that can stand inside an HTML script. */
void text_write_quoted(FILE *stream, const char *text);

/* A copy that is valid UTF-8. */
char *text_copy_valid(const char *text);

/* GNU's basename, also in a file where <libgen.h> hides it behind POSIX's, which writes. */
const char *base_name(const char *path);

#endif
