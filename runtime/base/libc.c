#include "base/libc.h"

#include "base/dynamic_section.h"

#include <dlfcn.h>

struct libc_functions libc;
bool libc_is_resolved;

/* The preload library's, if it is loaded. */
__attribute__((weak)) EXPORTED void *__memprof_find_after_preload(const char *name);

void *libc_find_next(const char *name) {
    void *found = dlsym(RTLD_NEXT, name);
    if (__memprof_find_after_preload &&
        is_same_module(found, (void *)__memprof_find_after_preload) &&
        !is_same_module(found, (void *)libc_find_next))
        found = __memprof_find_after_preload(name);
    __asm__ volatile("" : "+r"(found)); /* no tail call: dlsym goes by its return address */
    return found;
}

static void fill(void *(*find)(const char *name)) {
#define LIBC_RESOLVE(name) libc.name = (__typeof__(libc.name))find(#name);
    LIBC_FUNCTIONS(LIBC_RESOLVE)
#define LIBC_RESOLVE_C23(name)                                                                     \
    libc.c23_##name =                                                                              \
        glibc_is_2_38_or_later() ? (__typeof__(libc.name))find("__isoc23_" #name) : libc.name;
    LIBC_C23_FUNCTIONS(LIBC_RESOLVE_C23)
}

/* The loader runs a library's ifunc resolvers before it relocates the runtime, and they may call
 * strcmp or memset. Until then the runtime can reach none of its imports. */
static bool is_relocated(void) {
    int (*imported)(void) = __libc_current_sigrtmin;
    __asm__("" : "+r"(imported)); /* the compiler takes it for granted */
    return imported;
}

void libc_resolve(void) {
    if (is_relocated()) {
        glibc_resolve();
        fill(libc_find_next);
        libc_is_resolved = true;
    } else if (!libc.memcpy && dynamic_section_find_glibc_early()) {
        fill(glibc_find);
    }
}
