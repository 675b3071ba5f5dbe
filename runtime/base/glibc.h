/* glibc's own definitions, for the runtime's work. A plain call to memcpy or strlen would be
 * counted as the program's, and another library's wrapper may allocate, or need a constructor that
 * has not run yet. */
#ifndef MEMPROF_BASE_GLIBC_H
#define MEMPROF_BASE_GLIBC_H

#include "base/compiler.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <string.h>

/* From glibc 2.43 these are macros too, which would spoil `glibc.strchr(...)` and our definitions.
 */
#undef memchr
#undef strchr
#undef strpbrk
#undef strrchr
#undef strstr

/* What pthread_atfork calls. */
int __register_atfork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void),
                      void *module);

// clang-format off
#define GLIBC_FUNCTIONS(X)                                                                         \
    X(memcpy) X(memmove) X(memset) X(memcmp) X(memchr) X(memrchr)                                  \
    X(strlen) X(strnlen) X(strcmp) X(strncmp) X(strcasecmp) X(strncasecmp) X(strcpy)               \
    X(strchr) X(strrchr) X(strstr) X(strspn) X(strcspn) X(strpbrk) X(sigaction) X(pthread_create) \
    X(clone) X(__register_atfork)
// clang-format on

struct glibc_functions {
#define GLIBC_POINTER(name) __typeof__(name) *(name);
    GLIBC_FUNCTIONS(GLIBC_POINTER)
#undef GLIBC_POINTER
};
extern HIDDEN struct glibc_functions glibc;

void glibc_resolve(void);

/* For a name that glibc is sure to have. */
void *glibc_find(const char *name);

/* The glibc that is running may be newer than the one that we were built with. */
bool glibc_is_2_38_or_later(void);

#endif
