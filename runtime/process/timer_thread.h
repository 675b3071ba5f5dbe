/* The runtime's one thread. It dumps every dump_interval_ms (a timer signal would interrupt the
 * program's system calls), and takes a dump_signal that all the program's threads block. */
#ifndef MEMPROF_PROCESS_TIMER_THREAD_H
#define MEMPROF_PROCESS_TIMER_THREAD_H

#include <stdbool.h>

/* These do nothing unless one of those options is set. Call them inside the guard. */
void timer_thread_start(void);
void timer_thread_restart_after_fork(bool can_start_threads);

/* Call when the program's last thread ends, or ours would keep the process alive. */
void timer_thread_stop(void);

#endif
