/* The process's memory mappings, as the kernel lists them. */
#ifndef MEMPROF_BASE_MAPPINGS_H
#define MEMPROF_BASE_MAPPINGS_H

#include "base/compiler.h"

#include <limits.h>

struct mapping {
    uintptr_t start;
    uintptr_t end;
    const char *name; /* a path, something like "[stack]", or ""; a newline in it is \012 */
};

/* Returns 0, or the number of the error that kept the list from being read. */
int mappings_visit(void (*visit)(const struct mapping *mapping, void *argument), void *argument);

/* The path of the file that is mapped at the address, as it was before any deletion. Returns false
 * if there is none, or it does not fit. */
bool mappings_find_path(uintptr_t address, char path[PATH_MAX]);

#endif
