#include "intercept/exit.h"

#include "dump/dump.h"
#include "intercept/guard.h"

int __cxa_atexit(void (*function)(void *), void *argument, void *module);

static void dump_at_exit(void *unused) {
    (void)unused;
    if (!guard_enter())
        return;
    dump_profile(MEMPROF_RAW_AT_EXIT);
    guard_leave();
}

void exit_start(void) {
    /* Plain atexit would tie the handler to the executable, whose destructors would then run it
     * before the libraries'. */
    __cxa_atexit(dump_at_exit, NULL, NULL);
}
