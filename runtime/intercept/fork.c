#include "intercept/fork.h"

#include "dump/destination.h"
#include "dump/dump.h"
#include "intercept/guard.h"
#include "mib/recorder.h"
#include "stack/frames.h"

#include <pthread.h>
#include <sys/single_threaded.h>

/* The lock on glibc's list of open streams. It is recursive, and glibc resets it in the child. */
void _IO_list_lock(void);
void _IO_list_unlock(void);

static THREAD_LOCAL struct {
    bool is_guarded;
    bool holds_stream_list;
} forking;

static void visit_all_locks(lock_visitor *visit) {
    dump_visit_locks(visit);
    frames_visit_locks(visit);
    recorder_visit_locks(visit);
    heap_visit_locks(visit);
}

static void before_fork(void) {
    /* fork takes this lock after our handler, and its holder may be waiting for a thread that is
     * in malloc. So it goes first, as it does for glibc's own malloc. */
    forking.holds_stream_list = !__libc_single_threaded;
    if (forking.holds_stream_list)
        _IO_list_lock();
    forking.is_guarded = guard_enter();
    if (forking.is_guarded)
        visit_all_locks(lock_visit_acquire);
}

static void after_fork_in_parent(void) {
    if (forking.is_guarded)
        visit_all_locks(lock_visit_release_if_mine);
    if (forking.holds_stream_list)
        _IO_list_unlock();
    if (forking.is_guarded)
        guard_leave();
}

static void after_fork_in_child(void) {
    if (!forking.is_guarded)
        return;
    visit_all_locks(lock_visit_release_if_mine);
    shadow_clear_after_fork();
    mib_cache_clear(&recorder_cache);
    contexts_restart_after_fork();
    destination_restart_after_fork();
    dump_start_run();
    guard_leave();
}

void fork_start(void) {
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}
