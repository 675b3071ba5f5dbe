#include "base/libc.h"
#include "base/messages.h"
#include "process/host.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/auxv.h>

struct host host;

/* The module whose definition wins over ours, or NULL. An executable that merely takes a function's
 * address seems to define it, but its symbol says otherwise. */
static const char *rival_for(const char *name) {
    void *found = dlsym(RTLD_DEFAULT, name);
    Dl_info where;
    const ElfW(Sym) *symbol = NULL;
    if (is_runtime_code(found) || !dladdr1(found, &where, (void **)&symbol, RTLD_DL_SYMENT) ||
        (symbol && symbol->st_shndx == SHN_UNDEF))
        return NULL;
    return is_same_module(found, (void *)getauxval(AT_ENTRY)) ? "" : where.dli_fname;
}

void host_start(void) {
    const char *rival = rival_for("malloc");
    host.has_own_malloc = rival;
    bool has_other_runtime = rival_for("__memprof_init"); /* ours or stock's */
    host.stands_down = rival || has_other_runtime;
    if (has_other_runtime)
        return;
    if (rival && *rival)
        message("%s cannot be profiled, because malloc comes from %s; put libmemprof-preload.so "
                "first in LD_PRELOAD",
                (const char *)getauxval(AT_EXECFN), rival);
    else if (rival)
        message("%s cannot be profiled, because it has its own malloc linked in",
                (const char *)getauxval(AT_EXECFN));
}

void host_warn_of_gaps(void) {}
