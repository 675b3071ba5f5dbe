/* What a failing `new` needs from the program's C++ library, which we do not link. The layout
 * library uses this too, so it depends on nothing else here. */
#ifndef MEMPROF_BASE_CXX_LIBRARY_H
#define MEMPROF_BASE_CXX_LIBRARY_H

#include "base/compiler.h"

/* Whether the program started with one as a shared library. */
bool cxx_library_is_shared(void);

/* libc++ is two libraries, and this covers both. */
bool cxx_library_contains(const void *function);

/* Returns false if there is none. The handler may throw. */
bool cxx_run_new_handler(void);

_Noreturn void cxx_throw_bad_alloc(void);

/* try { return function(argument); } catch (...) { return NULL; } */
void *cxx_call_catching(void *(*function)(const void *), const void *argument);

#endif
