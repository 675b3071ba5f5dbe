/* What starts a runtime that is linked into the executable. */
#include "entry/startup.h"
#include "process/entrance.h"

/* preinit.c calls this. */
EXPORTED void __memprof_preinit(int argument_count, char **arguments, char **environment) {
    startup_complete(argument_count, arguments, environment);
}

/* Instrumented code has been loaded, and is about to run. */
EXPORTED void __memprof_init(void) {
    runtime_ensure();
}
