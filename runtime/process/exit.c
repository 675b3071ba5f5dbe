#include "process/exit.h"

#include "base/libc.h"
#include "base/system.h"
#include "dump/dump.h"
#include "process/process.h"
#include "process/signal_actions.h"

int __cxa_atexit(void (*function)(void *), void *argument, void *module);
int __cxa_at_quick_exit(void (*function)(void *), void *module);

static THREAD_LOCAL bool has_dumped;

/* Plain atexit would tie the handler to the executable, whose destructors would then run it before
 * the libraries'. */
static void register_at_exit(void (*handler)(void *)) {
    __cxa_atexit(handler, NULL, NULL);
    __cxa_at_quick_exit(handler, NULL);
}

static void dump_at_exit(void *unused) {
    (void)unused;
    if (has_dumped || !dump_is_own_process())
        return;
    has_dumped = true;
    /* Another thread that exits meanwhile would find no handler left, and end the process. */
    register_at_exit(dump_at_exit);
    if (process_claim_end())
        process_dump_before_end(MEMPROF_RAW_AT_EXIT);
}

void exit_start(void) {
    register_at_exit(dump_at_exit);
}

void exit_at_once(int status) {
    /* A signal that came during the dump would have come too late. */
    system_block_signals();
    process_claim_end();
    process_dump_before_end(MEMPROF_RAW_AT_EXIT);
    system_exit(status);
}

ALIAS_OF(exit_at_once) void _exit(int status);
ALIAS_OF(exit_at_once) void _Exit(int status);

INTERPOSE void abort(void) {
    /* Otherwise our handler sees the signal. */
    if (signal_actions_peek(SIGABRT) == SIG_IGN)
        process_dump_before_end(MEMPROF_RAW_AT_FATAL_SIGNAL);
    NEXT(abort)();
    __builtin_unreachable();
}
