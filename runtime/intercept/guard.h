/* Marks the time that a thread spends inside the runtime, where it may hold locks. */
#ifndef MEMPROF_INTERCEPT_GUARD_H
#define MEMPROF_INTERCEPT_GUARD_H

#include "base/compiler.h"

enum guard_state { GUARD_NEW_THREAD, GUARD_OUTSIDE, GUARD_INSIDE };

struct guard {
    _Atomic unsigned char state;
};
extern HIDDEN THREAD_LOCAL struct guard guard;

bool guard_enter_slow(void);

/* Returns false if the thread is inside already. It must then take no lock, and not leave. */
FAST_PATH bool guard_enter(void) {
    if (UNLIKELY(LOAD_RELAXED(&guard.state) != GUARD_OUTSIDE))
        return guard_enter_slow();
    STORE_RELAXED(&guard.state, GUARD_INSIDE);
    atomic_signal_fence(memory_order_seq_cst);
    return true;
}

FAST_PATH void guard_leave(void) {
    atomic_signal_fence(memory_order_seq_cst);
    STORE_RELAXED(&guard.state, GUARD_OUTSIDE);
}

#endif
