/* The thread that dumps every dump_interval_ms. A timer signal would need no thread, but it would
 * interrupt the program's system calls. */
#ifndef MEMPROF_INTERCEPT_INTERVAL_H
#define MEMPROF_INTERCEPT_INTERVAL_H

#include <stdbool.h>

/* These do nothing unless the option is set. Call them inside the guard. */
void interval_start(void);
void interval_restart_after_fork(bool can_start_threads);

/* Call when the program's last thread ends, or ours would keep the process alive. */
void interval_stop(void);

#endif
