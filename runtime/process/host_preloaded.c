#include "base/messages.h"
#include "libc_calls/rebinding.h"
#include "process/host.h"
#include "process/interpose.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/auxv.h>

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

bool host_start(void) {
    const char *rival = rival_for("malloc");
    program_has_own_malloc = rival;
    if (rival_for("__memprof_init")) /* it has a runtime already, ours or stock's */
        return false;
    if (rival && *rival)
        message("%s cannot be profiled, because malloc comes from %s; put libmemprof-preload.so "
                "first in LD_PRELOAD",
                (const char *)getauxval(AT_EXECFN), rival);
    else if (rival)
        message("%s cannot be profiled, because it has its own malloc linked in",
                (const char *)getauxval(AT_EXECFN));
    return !rival;
}

void host_warn_of_gaps(void) {}

/* The loader runs one constructor at a time. */
void host_prepare_for_counting(void) {
    if (!shadow_base)
        shadow_map();
    if (!startup_stands_down)
        rebind_instrumented_libraries();
}

EXPORTED void *__memprof_find_after_preload(const char *name) {
    return libc_find_next(name);
}

/* The library is linked with -z initfirst, so this runs as early as an executable's preinit. */
__attribute__((constructor)) static void start(int argument_count, char **arguments,
                                               char **environment) {
    startup_complete(argument_count, arguments, environment);
}
