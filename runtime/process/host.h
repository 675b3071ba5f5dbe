/* The *host* is the way that the runtime got into the process: linked into the executable
 * (host_linked.c) or preloaded (host_preloaded.c). Each is built with one of the two. */
#ifndef MEMPROF_PROCESS_HOST_H
#define MEMPROF_PROCESS_HOST_H

#include "base/compiler.h"

extern HIDDEN struct host {
    /* A preloaded runtime that has no work: no thread enters it, and it has no run of its own. */
    bool stands_down;
    bool has_own_malloc; /* the program's definition has won over ours */
} host;

/* Fills in `host`, and maps the counters that the executable needs. */
void host_start(void);

/* Once the options are read, says what will be missing from the profile. */
void host_warn_of_gaps(void);

/* Set by runtime.ld. */
extern HIDDEN const char runtime_code_start[], runtime_code_end[];

/* The runtime's definitions are weak. This says which ones the linker chose. */
static inline bool is_runtime_code(const void *address) {
    return (uintptr_t)address >= (uintptr_t)runtime_code_start &&
           (uintptr_t)address < (uintptr_t)runtime_code_end;
}

#endif
