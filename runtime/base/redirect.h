/* Replaces functions of a loaded library, however they are reached.
 *
 * Defining malloc first in the search order is not enough. A library that is loaded with
 * RTLD_DEEPBIND searches its own dependencies first, and dlsym can name a library. Exporting more
 * names has a cost too: a program would find jemalloc's functions where there is no jemalloc. So
 * this changes the value of the library's own symbols, which settles every later look-up, and then
 * the pointers that the loader has filled in already.
 *
 * The layout library uses this too. It needs only dynamic_section.c. */
#ifndef MEMPROF_BASE_REDIRECT_H
#define MEMPROF_BASE_REDIRECT_H

#include "base/dynamic_section.h"

struct redirection {
    const char
        *name; /* or several, with spaces between; those that the library lacks are skipped */
    void *replacement;
};

enum redirect_own_calls {
    REDIRECT_OWN_CALLS_TOO,
    REDIRECT_OTHERS_ONLY, /* where a replacement calls the library, which must not call it back */
};

/* Look up the originals first. The process must have one thread, and be fully relocated. Returns 0
 * or an error number. */
int redirect_functions(const struct dynamic_section *library, const struct redirection *table,
                       size_t count, enum redirect_own_calls own_calls);

/* Stores a pointer in a module, also where it is read-only. Returns 0 or an error number. */
int redirect_slot(const struct dl_phdr_info *module, uintptr_t slot, const void *value);

#endif
