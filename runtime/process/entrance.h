/* The way into the runtime for a call of the program's.
 *
 * The first call of any kind, which can come from the loader, brings the runtime up as far as it
 * can record a block. entry/startup.h does the rest, before any constructor runs. */
#ifndef MEMPROF_PROCESS_ENTRANCE_H
#define MEMPROF_PROCESS_ENTRANCE_H

#include "process/guard.h"

/* Set while the process has one thread. */
extern HIDDEN bool runtime_is_up;
void runtime_bring_up(void);

FAST_PATH void runtime_ensure(void) {
    if (UNLIKELY(!runtime_is_up))
        runtime_bring_up();
}

bool runtime_enter_slow(void);

/* Enters the guard. Returns false if the thread is inside already, or the runtime stands down. It
 * must then take no lock, and not leave. */
FAST_PATH bool runtime_enter(void) {
    return LIKELY(guard_try_enter()) || runtime_enter_slow();
}

FAST_PATH void runtime_leave(void) {
    guard_leave();
}

#endif
