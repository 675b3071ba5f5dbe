/* Keeps the profile's directory within reach of a process that has changed its root or its mounts:
 * by a descriptor from before the change, or else by one from `memprof run`. */
#ifndef MEMPROF_DUMP_REACH_H
#define MEMPROF_DUMP_REACH_H

#include "base/compiler.h"

void reach_start(char **environment);

bool reach_is_under_memprof_run(void);

/* These tell `memprof run` of a program that may go unprofiled. They change no memory. */
void reach_note_exec(const char *program);
void reach_forget_exec(void);

/* The root is about to change. Keeps the directory of this file open, unless one is already. */
void reach_keep_directory_of(const char *path);

/* For the system calls whose names end in "at". */
struct reach {
    int directory_fd;
    size_t skipped_bytes; /* the part of the path that the descriptor stands for */
    bool is_borrowed;
};

struct reach reach_begin(const char *path);
void reach_end(struct reach reach);

#endif
