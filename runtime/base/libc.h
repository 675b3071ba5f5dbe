/* The definitions that the runtime's own hide from the program. The runtime calls these too,
 * because a plain call to memcpy or strlen would be counted as the program's. */
#ifndef MEMPROF_BASE_LIBC_H
#define MEMPROF_BASE_LIBC_H

#include "base/compiler.h"
#include "base/same_module.h"

#include <malloc.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <threads.h>
#include <time.h>
#include <unistd.h>

/* libc's headers declare these only under _FORTIFY_SOURCE. */
_Noreturn void __chk_fail(void);
_Noreturn void __longjmp_chk(jmp_buf landing, int value);
char *__fgets_chk(char *buffer, size_t capacity_bytes, int size_bytes, FILE *stream);
int __vfprintf_chk(FILE *stream, int level, const char *format, va_list arguments);
int __vdprintf_chk(int fd, int level, const char *format, va_list arguments);
int __vasprintf_chk(char **result, int level, const char *format, va_list arguments);
int __vsprintf_chk(char *buffer, int level, size_t capacity_bytes, const char *format,
                   va_list arguments);
int __vsnprintf_chk(char *buffer, size_t size_bytes, int level, size_t capacity_bytes,
                    const char *format, va_list arguments);

/* Only names that every supported glibc has: a failed lookup would leave an error in dlerror. */
// clang-format off
#define LIBC_FUNCTIONS(X)                                                                          \
    X(memcpy) X(memmove) X(memset) X(mempcpy) X(memccpy) X(memcmp) X(memchr) X(memrchr)            \
    X(strlen) X(strnlen) X(strcmp) X(strncmp) X(strcasecmp) X(strncasecmp)                         \
    X(strchr) X(strrchr) X(strstr) X(strspn) X(strcspn) X(strpbrk)                                 \
    X(strcpy) X(stpcpy) X(strncpy) X(strcat) X(strncat)                                            \
    X(strtol) X(strtoll) X(strtoul) X(strtoull) X(strtod) X(qsort)                                 \
    X(read) X(write) X(pread) X(pwrite) X(readv) X(writev) X(recv) X(send)                         \
    X(fread) X(fwrite) X(fgets) X(__fgets_chk) X(getline) X(getdelim) X(fputs) X(puts)             \
    X(vfprintf) X(vdprintf) X(vsprintf) X(vsnprintf) X(vasprintf)                                  \
    X(__vfprintf_chk) X(__vdprintf_chk) X(__vsprintf_chk) X(__vsnprintf_chk) X(__vasprintf_chk)    \
    X(malloc) X(calloc) X(posix_memalign) X(aligned_alloc) X(realloc) X(free) X(malloc_usable_size)                \
    X(sigaction) X(sigaltstack) X(kill) X(abort) X(pthread_create) X(_Fork) X(daemon) X(prlimit)   \
    X(malloc_trim) X(mlockall) X(thrd_create) X(longjmp) X(_longjmp) X(siglongjmp) X(__longjmp_chk)                                          \
    X(execve) X(execvpe) X(fexecve) X(execveat) X(clock_gettime)
// clang-format on

struct libc_functions {
#define LIBC_POINTER(name) __typeof__(name) *(name);
    LIBC_FUNCTIONS(LIBC_POINTER)
#undef LIBC_POINTER
};

extern HIDDEN struct libc_functions libc;

/* Fills `libc`. Takes the loader's lock, so it runs once, at start-up. */
void libc_resolve(void);

/* The definition that follows ours, passing over a preloaded runtime's. */
void *libc_find_next(const char *name);

#endif
