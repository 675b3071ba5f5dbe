#include "base/libc.h"

#include <dlfcn.h>

struct libc_functions libc;

void libc_resolve(void) {
#define LIBC_RESOLVE(name) libc.name = (__typeof__(libc.name))dlsym(RTLD_NEXT, #name);
    LIBC_FUNCTIONS(LIBC_RESOLVE)
#undef LIBC_RESOLVE
}
