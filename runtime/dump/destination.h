/* Where profiles go, and under which names. */
#ifndef MEMPROF_DUMP_DESTINATION_H
#define MEMPROF_DUMP_DESTINATION_H

#include "base/compiler.h"

/* Fixes the place, from the options, the name built into the program ("" if none) and the current
 * directory. */
void destination_start(const char *built_in_name, const char *program_name, char **environment);

/* The child of a fork has written no file yet. */
void destination_restart_after_fork(void);

/* Send later profiles elsewhere. The caller holds the dump lock. `path` is as for log_path. */
void destination_set_path(const char *path);
void destination_set_stream(int fd);

/* The name that the next profile will have, or the stream's; valid until the next call. */
const char *destination_name(void);

/* The process is about to change its root. The caller holds the dump lock. */
void destination_keep_within_reach(void);

/* The descriptor that profiles go to, or -1 for files. */
int destination_stream(void);

enum destination_file {
    DESTINATION_PROFILE,  /* PREFIX.PID: each write replaces this process's last */
    DESTINATION_SNAPSHOT, /* PREFIX.PID.snapshot-N: numbered, and kept */
    DESTINATION_TEXT,     /* text that stderr can no longer take */
};

/* Writes a file through `fill`, which returns 0 or an error number and may be called again. No
 * other run's file is replaced. On failure, says why and returns false. */
bool destination_write(enum destination_file file, int (*fill)(int fd, void *argument),
                       void *argument);

#endif
