#include "intercept/exit.h"

#include "base/system.h"
#include "intercept/interpose.h"
#include "intercept/process.h"
#include "intercept/signal_actions.h"

int __cxa_atexit(void (*function)(void *), void *argument, void *module);
int __cxa_at_quick_exit(void (*function)(void *), void *module);

static void dump_at_exit(void *unused) {
    (void)unused;
    process_dump_before_end(MEMPROF_RAW_AT_EXIT);
}

void exit_start(void) {
    /* Plain atexit would tie the handler to the executable, whose destructors would then run it
     * before the libraries'. */
    __cxa_atexit(dump_at_exit, NULL, NULL);
    __cxa_at_quick_exit(dump_at_exit, NULL);
}

static _Noreturn void exit_at_once(int status) {
    /* A signal that came during the dump would have come too late. */
    system_block_signals();
    dump_at_exit(NULL);
    system_exit(status);
}

ALIAS_OF(exit_at_once) void _exit(int status);
ALIAS_OF(exit_at_once) void _Exit(int status);

INTERPOSE void abort(void) {
    /* Otherwise our handler sees the signal. */
    if (signal_actions_peek(SIGABRT) == SIG_IGN)
        process_dump_before_end(MEMPROF_RAW_AT_FATAL_SIGNAL);
    libc.abort();
    __builtin_unreachable();
}
