/* Files that hold arguments: @FILE on a command line stands for the words in that file. */
#ifndef MEMPROF_DRIVER_RESPONSE_FILES_H
#define MEMPROF_DRIVER_RESPONSE_FILES_H

#include "base/words.h"

#include <stdio.h>

/* These return NULL and set errno if the file cannot be read. The stream may be NULL, and is
 * closed. */
char *read_text_stream(FILE *file);
char *read_text_file(const char *path);

/* Puts the text in a file that needs no cleaning up and that lasts across exec. Returns its path.
 */
char *pass_text_file(const char *text);

/* Appends the words in the text, which it overwrites and which must stay. */
void response_text_split(char *text, struct words *words);

/* Appends the words, with every @FILE that can be read replaced; clang reports the others. Returns
 * whether any was. */
bool response_files_expand(const char *const *words, struct words *expanded);

/* Appends the words, with long runs of them moved into files. */
void response_files_shorten(const struct words *words, struct words *shortened);

#endif
