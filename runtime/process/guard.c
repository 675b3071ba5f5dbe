#include "process/guard.h"

#include "entry/startup.h"
#include "process/process.h"
#include "process/threads.h"

#include <signal.h>

THREAD_LOCAL struct guard guard;

bool guard_enter_slow(void) {
    if (guard_is_inside())
        return false;
    STORE_RELAXED(&guard.state, GUARD_INSIDE);
    atomic_signal_fence(memory_order_seq_cst);
    startup_ensure();
    if (startup_stands_down) {
        STORE_RELAXED(&guard.state, GUARD_NEW_THREAD);
        return false;
    }
    threads_attach();
    return true;
}

void guard_do_put_off_work(void) {
    guard.has_put_off_work = false;
    signal_mask signals = atomic_exchange(&guard.put_off_signals, 0);
    if (atomic_exchange(&guard.is_dump_put_off, false))
        process_dump(MEMPROF_RAW_ON_REQUEST);
    if (signals)
        SYSTEM_CALL(rt_sigprocmask, SIG_UNBLOCK, &signals, NULL, sizeof signals);
}
