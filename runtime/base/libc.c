#include "base/libc.h"

#include "base/dynamic_section.h"

#include <dlfcn.h>
#include <sys/auxv.h>

struct libc_functions libc;
struct glibc_functions glibc;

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

/* The glibc that is running may be newer than the one that we were built with. */
static bool has_c23_functions(void) {
    return dynamic_section_find(dynamic_section_of_glibc(), "__isoc23_strtol");
}

static void *find_in_glibc(const char *name) {
    const struct dynamic_section *section = dynamic_section_of_glibc();
    const ElfW(Sym) *symbol = dynamic_section_find(section, name);
    void *address = (void *)(section->bias + symbol->st_value);
    if (ELF64_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC)
        return ((void *(*)(unsigned long, void *))address)(getauxval(AT_HWCAP), NULL);
    return address;
}

void libc_resolve(void) {
#define LIBC_RESOLVE(name) glibc.name = (__typeof__(glibc.name))find_in_glibc(#name);
    GLIBC_FUNCTIONS(LIBC_RESOLVE)
#undef LIBC_RESOLVE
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

bool libc_is_bound(void) {
    int (*imported)(void) = __libc_current_sigrtmin;
    __asm__("" : "+r"(imported)); /* the compiler takes it for granted */
    return imported;
}

void libc_resolve_early(void) {
    if (libc.memcpy || !dynamic_section_find_glibc_early())
        return;
#define LIBC_RESOLVE(name) libc.name = (__typeof__(libc.name))find_in_glibc(#name);
    LIBC_FUNCTIONS(LIBC_RESOLVE)
#undef LIBC_RESOLVE
#define LIBC_RESOLVE(name) libc.c23_##name = libc.name;
    LIBC_C23_FUNCTIONS(LIBC_RESOLVE)
#undef LIBC_RESOLVE
}
