/* What can be told of a program before it is run. */
#ifndef MEMPROF_TOOLS_PROGRAM_H
#define MEMPROF_TOOLS_PROGRAM_H

#include <stdbool.h>

struct program {
    char *path;       /* NULL if it is not on PATH */
    bool has_runtime; /* ours or stock's */
};

struct program program_inspect(const char *name);

#endif
