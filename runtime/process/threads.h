/* What a thread needs when it first enters the runtime, and gives back when it ends. */
#ifndef MEMPROF_PROCESS_THREADS_H
#define MEMPROF_PROCESS_THREADS_H

/* Called by the first thread. */
void threads_start(void);

/* Called once per thread, inside the guard. */
void threads_attach(void);

void threads_restart_after_fork(void);

#endif
