#include "intercept/interval.h"

#include "base/libc.h"
#include "base/messages.h"
#include "base/options.h"
#include "base/system.h"
#include "dump/dump.h"

#include <linux/futex.h>

static pthread_t thread;
static _Atomic uint32_t is_running;

/* This thread takes no signal and allocates nothing, so it needs no guard. */
static void *dump_periodically(void *unused) {
    const struct timespec interval = {options.dump_interval_ms / 1000,
                                      options.dump_interval_ms % 1000 * 1000000L};
    while (is_running)
        if (SYSTEM_CALL(futex, &is_running, FUTEX_WAIT_PRIVATE, true, &interval) == -ETIMEDOUT)
            dump_profile(MEMPROF_RAW_ON_INTERVAL);
    return unused;
}

void interval_start(void) {
    is_running = options.dump_interval_ms > 0;
    if (!is_running)
        return;
    /* What libc allocates for the thread is ours, and is rightly not in the profile. */
    uint64_t unrecorded_blocks = dump_unrecorded_blocks;
    signal_mask mask = system_block_signals();
    dump_visit_locks(lock_visit_acquire);
    int error = libc.pthread_create(&thread, NULL, dump_periodically, NULL);
    dump_unrecorded_blocks = unrecorded_blocks;
    dump_visit_locks(lock_visit_release_if_mine);
    system_set_signal_mask(mask);
    if (error) {
        is_running = false;
        message("dump_interval_ms is ignored: cannot start a thread: %s", error_text(error));
    }
}

void interval_restart_after_fork(bool can_start_threads) {
    is_running = false;
    if (can_start_threads)
        interval_start();
}

void interval_stop(void) {
    if (!atomic_exchange(&is_running, false))
        return;
    SYSTEM_CALL(futex, &is_running, FUTEX_WAKE_PRIVATE, 1);
    /* So that the program's thread is the last, and the exit handlers run there. */
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    pthread_join(thread, NULL);
    pthread_setcancelstate(cancel_state, NULL);
}
