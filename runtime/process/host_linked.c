#include "base/libc.h"
#include "base/messages.h"
#include "counters/byte_counters.h"
#include "counters/shadow.h"
#include "dump/offsets.h"
#include "process/host.h"

#include <dlfcn.h>

/* Any object built with -fmemprof-fields defines this. Its code may run before its constructor. */
extern const char __memprof_has_fields_v1 __attribute__((weak));

/* Stock's pass defines these: the first since clang 19, and the second since 20. */
extern const bool __memprof_histogram __attribute__((weak));
extern const char __memprof_default_options_str[] __attribute__((weak));

struct host host;

static void start_histograms(void) {
    fields_start();
    if (__memprof_default_options_str)
        byte_counters_start();
    else
        offsets_are_awaited = true;
}

void host_start(void) {
    shadow_map();
    if (&__memprof_has_fields_v1)
        fields_start();
    if (&__memprof_histogram && __memprof_histogram)
        start_histograms();
    host.has_own_malloc = !is_runtime_code((void *)malloc) || !is_runtime_code((void *)free);
}

void host_warn_of_gaps(void) {
    if (host.has_own_malloc)
        message("the program defines its own malloc, whose blocks will not be in the profile "
                "unless it takes them from libc's");
    else if (!is_runtime_code(dlsym(RTLD_DEFAULT, "malloc")))
        message("the program does not export malloc, so calls from its libraries will be only "
                "partly seen; let its version script export the symbols in memprof.exports");
}
