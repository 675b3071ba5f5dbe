#include "process/process.h"

#include "counters/survey.h"
#include "dump/dump.h"
#include "process/entrance.h"
#include "process/exit_watcher.h"
#include "process/locks.h"
#include "process/signal_actions.h"

bool process_dump(enum memprof_raw_reason reason) {
    if (!dump_is_own_process())
        return true;
    if (!runtime_enter()) {
        guard.is_dump_put_off = true;
        guard.has_put_off_work = true;
        return true;
    }
    bool is_written = dump_profile(reason);
    runtime_leave();
    return is_written;
}

/* Returns whether the guard was entered. */
static bool enter_at_any_cost(void) {
    if (runtime_enter())
        return true;
    locks_visit_all(lock_visit_release_if_mine);
    return false;
}

/* The child of a vfork shares its parent's memory, and must leave the profile to the parent. */
static bool ends_own_process(void) {
    if (dump_is_own_process())
        return true;
    survey_forget();
    return false;
}

void process_dump_before_end(enum memprof_raw_reason reason) {
    if (!ends_own_process())
        return;
    bool has_entered = enter_at_any_cost();
    dump_profile(reason);
    if (reason != MEMPROF_RAW_AT_FATAL_SIGNAL) /* after a handler for SIGABRT, it may go on */
        exit_watcher_stop();
    if (has_entered)
        runtime_leave();
}

bool process_claim_end(void) {
    static _Atomic uint64_t claim; /* a process id above a thread id; fork copies it */
    uint64_t process = (uint64_t)system_process_id();
    uint64_t mine = process << 32 | (uint64_t)SYSTEM_CALL(gettid);
    uint64_t first = claim;
    if (first == mine || !dump_is_own_process())
        return false;
    if (first >> 32 != process && atomic_compare_exchange_strong(&claim, &first, mine))
        return true;
    /* Not for ever: the first may yet need a stream that this thread has locked. */
    signal_mask mask = system_block_signals();
    locks_visit_all(lock_visit_release_if_mine);
    for (int round = 0; round < 2; round++) {
        dump_visit_locks(lock_visit_acquire);
        dump_visit_locks(lock_visit_release_if_mine);
        SYSTEM_CALL(nanosleep, &(struct timespec){.tv_sec = 1});
    }
    system_set_signal_mask(mask);
    return false;
}

void process_dump_and_hold(void) {
    if (!ends_own_process())
        return;
    enter_at_any_cost();
    process_claim_end();
    dump_visit_locks(lock_visit_acquire);
    dump_profile(MEMPROF_RAW_AT_FATAL_SIGNAL);
    exit_watcher_stop();
    signal_actions_visit_locks(lock_visit_acquire);
}
