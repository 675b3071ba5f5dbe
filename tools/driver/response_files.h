/* Response files: @FILE on a command line stands for the words in that file. */
#ifndef MEMPROF_DRIVER_RESPONSE_FILES_H
#define MEMPROF_DRIVER_RESPONSE_FILES_H

#include "base/words.h"

/* Appends the words, with every @FILE that can be read replaced; clang reports the others. Returns
 * whether any was. */
bool response_files_expand(const char *const *words, struct words *expanded);

/* Puts the words in a file that needs no cleaning up and that lasts across exec. Returns @FILE. */
char *response_file_make(const struct words *words);

#endif
