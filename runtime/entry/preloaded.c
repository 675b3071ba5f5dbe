/* What starts a runtime that is preloaded. */
#include "base/libc.h"
#include "counters/shadow.h"
#include "entry/startup.h"
#include "libc_calls/rebinding.h"
#include "process/entrance.h"
#include "process/host.h"

/* The library is linked with -z initfirst, so this runs as early as an executable's preinit. */
__attribute__((constructor)) static void start(int argument_count, char **arguments,
                                               char **environment) {
    startup_complete(argument_count, arguments, environment);
}

/* Instrumented code has been loaded, and is about to run. The loader runs one constructor at a
 * time. */
EXPORTED void __memprof_init(void) {
    runtime_ensure();
    if (!shadow_base)
        shadow_map();
    if (!host.stands_down)
        rebind_instrumented_libraries();
}

/* For a linked runtime in the same process. */
EXPORTED void *__memprof_find_after_preload(const char *name) {
    return libc_find_next(name);
}
