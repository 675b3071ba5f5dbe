/* Keeps the runtime whole across fork, and gives the child a profile of its own. */
#ifndef MEMPROF_INTERCEPT_FORK_H
#define MEMPROF_INTERCEPT_FORK_H

/* Must come before any other pthread_atfork, so that the program's handlers can allocate. */
void fork_start(void);

#endif
