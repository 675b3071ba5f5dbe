#include "base/messages.h"
#include "heap/fields.h"
#include "intercept/host.h"
#include "intercept/interpose.h"

#include <dlfcn.h>

/* Any object built with -fmemprof-fields defines this. Its code may run before its constructor. */
extern const char __memprof_has_fields_v1 __attribute__((weak));

bool host_start(void) {
    shadow_map();
    if (&__memprof_has_fields_v1)
        fields_start();
    program_has_own_malloc = !is_runtime_code((void *)malloc) || !is_runtime_code((void *)free);
    return true;
}

void host_warn_of_gaps(void) {
    if (program_has_own_malloc)
        message("the program defines its own malloc, whose blocks will not be in the profile");
    else if (!is_runtime_code(dlsym(RTLD_DEFAULT, "malloc")))
        message("the program does not export malloc, so libraries use another heap and must not "
                "free its blocks; let its version script export the symbols in memprof.exports");
}

void host_prepare_for_counting(void) {}

EXPORTED void __memprof_preinit(int argument_count, char **arguments, char **environment) {
    startup_complete(argument_count, arguments, environment);
}
