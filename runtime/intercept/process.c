#include "intercept/process.h"

#include "dump/dump.h"
#include "intercept/guard.h"
#include "intercept/signal_actions.h"
#include "mib/recorder.h"
#include "stack/frames.h"

bool process_dump(enum memprof_raw_reason reason) {
    if (!dump_is_own_process())
        return true;
    if (!guard_enter()) {
        guard.is_dump_put_off = true;
        guard.has_put_off_work = true;
        return true;
    }
    bool is_written = dump_profile(reason);
    guard_leave();
    return is_written;
}

/* Returns whether the guard was entered. */
static bool enter_at_any_cost(void) {
    if (guard_enter())
        return true;
    process_visit_locks(lock_visit_release_if_mine);
    return false;
}

void process_dump_before_end(enum memprof_raw_reason reason) {
    /* The child of a vfork shares its parent's memory, and must change none of it. */
    if (!dump_is_own_process())
        return;
    bool has_entered = enter_at_any_cost();
    dump_profile(reason);
    if (has_entered)
        guard_leave();
}

void process_dump_and_hold(void) {
    if (!dump_is_own_process())
        return;
    enter_at_any_cost();
    dump_visit_locks(lock_visit_acquire);
    dump_profile(MEMPROF_RAW_AT_FATAL_SIGNAL);
    signal_actions_visit_locks(lock_visit_acquire);
}

void process_visit_locks(lock_visitor *visit) {
    dump_visit_locks(visit);
    signal_actions_visit_locks(visit);
    frames_visit_locks(visit);
    recorder_visit_locks(visit);
    heap_visit_locks(visit);
}
