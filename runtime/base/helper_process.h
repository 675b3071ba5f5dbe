/* Runs a function in a short-lived process that shares this one's memory but has its own table of
 * descriptors. It can open files when the program has none left, and start other programs, without
 * the program seeing a descriptor, a child or a SIGCHLD. */
#ifndef MEMPROF_BASE_HELPER_PROCESS_H
#define MEMPROF_BASE_HELPER_PROCESS_H

#include "base/compiler.h"

/* The function starts with only descriptors 0 to 2 open. Call this with signals blocked; it waits.
 * Returns 0 if the function ran to its end, or else an error number. */
int helper_process_run(void (*function)(void *), void *argument);

/* For use inside a helper: starts a child that runs `function`, which must exec or return, and
 * returns its id or minus the error. The caller resumes when it has done either. */
int helper_process_spawn(void (*function)(void *), void *argument);

/* Returns the child's wait status, or minus the error. */
int helper_process_wait(int child);

#endif
