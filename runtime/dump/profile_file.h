/* Puts a file in place whole or not at all. */
#ifndef MEMPROF_DUMP_PROFILE_FILE_H
#define MEMPROF_DUMP_PROFILE_FILE_H

#include "base/compiler.h"

enum profile_file_mode {
    PROFILE_FILE_NEW,     /* fails with EEXIST if the name is taken */
    PROFILE_FILE_REPLACE, /* for a name that is this process's own */
};

/* A relative path counts from the directory `at_fd`. */

/* Makes the missing directories of a path, after its first `given_bytes`. */
void profile_file_make_directories(int at_fd, char *path, size_t given_bytes);

/* Has `fill` write to a hidden file beside `path`, and renames that. Both return 0 or an error
 * number. */
int profile_file_write(int at_fd, const char *path, enum profile_file_mode mode,
                       int (*fill)(int fd, void *argument), void *argument);

#endif
