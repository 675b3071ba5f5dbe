/* What a program built with -fmemprof-runtime can ask of the runtime. */
#ifndef MEMPROF_MEMPROF_H
#define MEMPROF_MEMPROF_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Writes the profile as it stands, in place of this process's last one. Safe in any thread and in
 * signal handlers. Returns 0, or -1 after a line on stderr that says what failed. */
int __memprof_profile_dump(void);

/* Count one access, or one per 8 bytes of a range, made by code that is not instrumented. */
void __memprof_record_access(const volatile void *address);
void __memprof_record_access_range(const volatile void *address, size_t size_bytes);

/* A program may define this, to give options that MEMPROF_OPTIONS can then override. It is called
 * before any constructor. */
const char *__memprof_default_options(void);

#ifdef __cplusplus
}
#endif

#endif
