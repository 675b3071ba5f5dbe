#include "intercept/guard.h"

#include "intercept/startup.h"
#include "intercept/threads.h"

THREAD_LOCAL struct guard guard;

bool guard_enter_slow(void) {
    if (LOAD_RELAXED(&guard.state) != GUARD_NEW_THREAD)
        return false;
    STORE_RELAXED(&guard.state, GUARD_INSIDE);
    atomic_signal_fence(memory_order_seq_cst);
    startup_ensure();
    threads_attach();
    return true;
}
