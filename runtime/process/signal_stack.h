/* A stack for our signal handler in each thread, so that a stack overflow leaves a profile too.
 * The program cannot see it, and its own takes precedence. */
#ifndef MEMPROF_PROCESS_SIGNAL_STACK_H
#define MEMPROF_PROCESS_SIGNAL_STACK_H

void signal_stack_provide(void);
void signal_stack_release(void);

#endif
