#include "base/libc.h"

#include <dlfcn.h>

struct libc_functions libc;

void libc_resolve(void) {
#define LIBC_RESOLVE(name) libc.name = (__typeof__(libc.name))dlsym(RTLD_NEXT, #name);
    LIBC_FUNCTIONS(LIBC_RESOLVE)
#undef LIBC_RESOLVE
}

bool is_same_module(const void *first, const void *second) {
    struct dl_find_object object;
    return _dl_find_object((void *)first, &object) == 0 &&
           (const char *)second >= (const char *)object.dlfo_map_start &&
           (const char *)second < (const char *)object.dlfo_map_end;
}
