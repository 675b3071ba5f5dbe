#include "intercept/fork.h"

#include "dump/destination.h"
#include "dump/dump.h"
#include "intercept/guard.h"
#include "intercept/interpose.h"
#include "intercept/process.h"
#include "intercept/threads.h"
#include "intercept/timer_thread.h"
#include "mib/recorder.h"

#include <sys/single_threaded.h>

/* The lock on glibc's list of open streams. It is recursive, and glibc resets it in the child. */
void _IO_list_lock(void);
void _IO_list_unlock(void);

/* What pthread_atfork calls. */
int __register_atfork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void),
                      void *module);

static THREAD_LOCAL struct {
    bool is_guarded;
    bool holds_stream_list;
    bool is_for_daemon;
} forking;

static void freeze(void) {
    forking.is_guarded = guard_enter();
    if (forking.is_guarded)
        process_visit_locks(lock_visit_acquire);
    sampler_before_fork();
}

static void thaw_parent(void) {
    if (forking.is_guarded) {
        process_visit_locks(lock_visit_release_if_mine);
        guard_leave();
    }
}

/* The child starts with no MIBs and no counts. If the fork interrupted the runtime, the child
 * keeps its parent's run, and so writes no profile. */
static void thaw_child(bool can_start_threads) {
    if (!forking.is_guarded)
        return;
    process_visit_locks(lock_visit_release_if_mine);
    shadow_clear_after_fork();
    recorder_restart_after_fork();
    destination_restart_after_fork();
    dump_start_run();
    threads_restart_after_fork();
    timer_thread_restart_after_fork(can_start_threads);
    guard_leave();
}

static void before_fork(void) {
    /* fork takes this lock after our handler, and its holder may be waiting for a thread that is
     * in malloc. So it goes first, as it does for glibc's own malloc. */
    forking.holds_stream_list = !__libc_single_threaded;
    if (forking.holds_stream_list)
        _IO_list_lock();
    freeze();
}

static void after_fork_in_parent(void) {
    if (forking.holds_stream_list)
        _IO_list_unlock();
    thaw_parent();
    if (forking.is_for_daemon)
        process_dump_before_end(MEMPROF_RAW_AT_EXIT);
}

static void after_fork_in_child(void) {
    thaw_child(true);
}

void fork_start(void) {
    __register_atfork(before_fork, after_fork_in_parent, after_fork_in_child, NULL);
}

/* The fork that runs no handlers. */
INTERPOSE pid_t _Fork(void) {
    startup_ensure();
    freeze();
    pid_t child = libc._Fork();
    if (child == 0)
        thaw_child(false);
    else
        thaw_parent();
    return child;
}

/* Its parent leaves through libc's own _exit, so the fork handler is our last chance. */
INTERPOSE int daemon(int keeps_directory, int keeps_streams) {
    forking.is_for_daemon = true;
    int result = NEXT(daemon)(keeps_directory, keeps_streams);
    forking.is_for_daemon = false;
    return result;
}
