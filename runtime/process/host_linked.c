#include "base/messages.h"
#include "counters/byte_counters.h"
#include "dump/offsets.h"
#include "process/host.h"
#include "process/interpose.h"
#include "record/recorder.h"

#include <dlfcn.h>

/* Any object built with -fmemprof-fields defines this. Its code may run before its constructor. */
extern const char __memprof_has_fields_v1 __attribute__((weak));

/* Stock's pass defines these: the first since clang 19, and the second since 20. */
extern const bool __memprof_histogram __attribute__((weak));
extern const char __memprof_default_options_str[] __attribute__((weak));

static void start_histograms(void) {
    recorder_start_fields();
    if (__memprof_default_options_str)
        byte_counters_start();
    else
        offsets_are_awaited = true;
}

bool host_start(void) {
    shadow_map();
    if (&__memprof_has_fields_v1)
        recorder_start_fields();
    if (&__memprof_histogram && __memprof_histogram)
        start_histograms();
    program_has_own_malloc = !is_runtime_code((void *)malloc) || !is_runtime_code((void *)free);
    return true;
}

void host_warn_of_gaps(void) {
    if (program_has_own_malloc)
        message("the program defines its own malloc, whose blocks will not be in the profile "
                "unless it takes them from libc's");
    else if (!is_runtime_code(dlsym(RTLD_DEFAULT, "malloc")))
        message("the program does not export malloc, so calls from its libraries will be only "
                "partly seen; let its version script export the symbols in memprof.exports");
}

void host_prepare_for_counting(void) {}

EXPORTED void __memprof_preinit(int argument_count, char **arguments, char **environment) {
    startup_complete(argument_count, arguments, environment);
}
