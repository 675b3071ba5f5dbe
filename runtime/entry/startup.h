/* The runtime starts in two steps. The first makes the shadow and the allocator work, and happens
 * at the first call of any kind, which can come from the loader. The second reads the options and
 * hooks the process's end, and happens before any constructor. */
#ifndef MEMPROF_ENTRY_STARTUP_H
#define MEMPROF_ENTRY_STARTUP_H

#include "base/compiler.h"

/* Set while the process has one thread. */
extern HIDDEN bool startup_has_begun;
void startup_begin(void);

/* A preloaded runtime that has no work: no thread enters it, and it has no run of its own. */
extern HIDDEN bool startup_stands_down;

/* Set by runtime.ld. */
extern HIDDEN const char runtime_code_start[], runtime_code_end[];

/* The runtime's definitions are weak. These say which ones the linker chose. */
bool is_runtime_code(const void *address);
extern HIDDEN bool program_has_own_malloc;

FAST_PATH void startup_ensure(void) {
    if (UNLIKELY(!startup_has_begun))
        startup_begin();
}

/* The second step. */
void startup_complete(int argument_count, char **arguments, char **environment);

#endif
