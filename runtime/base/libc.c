#include "base/libc.h"

#include <dlfcn.h>
#include <gnu/libc-version.h>

/* Until we start, nobody can have a block of libc's. */
static void free_nothing(void *pointer) {
    (void)pointer;
}

struct libc_functions libc = {.free = free_nothing};

/* The preload library's, if it is loaded. */
__attribute__((weak)) EXPORTED void *__memprof_find_after_preload(const char *name);

void *libc_find_next(const char *name) {
    void *found = dlsym(RTLD_NEXT, name);
    if (__memprof_find_after_preload && is_same_module(found, (void *)__memprof_find_after_preload))
        found = __memprof_find_after_preload(name);
    __asm__ volatile("" : "+r"(found)); /* no tail call: dlsym goes by its return address */
    return found;
}

/* The glibc that is running may be newer than the one that we were built with. */
static bool has_c23_functions(void) {
    const char *minor = gnu_get_libc_version() + sizeof "2." - 1;
    int number = 0;
    for (; *minor >= '0' && *minor <= '9'; minor++)
        number = number * 10 + *minor - '0';
    return number >= 38;
}

void libc_resolve(void) {
#define LIBC_RESOLVE(name) libc.name = (__typeof__(libc.name))libc_find_next(#name);
    LIBC_FUNCTIONS(LIBC_RESOLVE)
#undef LIBC_RESOLVE
#define LIBC_RESOLVE(name)                                                                         \
    libc.c23_##name = has_c23_functions()                                                          \
                          ? (__typeof__(libc.name))libc_find_next("__isoc23_" #name)               \
                          : libc.name;
    LIBC_C23_FUNCTIONS(LIBC_RESOLVE)
#undef LIBC_RESOLVE
}
