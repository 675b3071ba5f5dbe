/* The process's memory mappings, as the kernel lists them. */
#ifndef MEMPROF_BASE_MAPPINGS_H
#define MEMPROF_BASE_MAPPINGS_H

#include "base/compiler.h"

struct mapping {
    uintptr_t start;
    uintptr_t end;
    const char *name; /* a path, something like "[stack]", or "" */
};

/* Returns 0, or the number of the error that kept the list from being read. */
int mappings_visit(void (*visit)(const struct mapping *mapping, void *argument), void *argument);

#endif
