/* Keeps the shadow out of the program's limits on address space and data, and out of mlockall. */
#ifndef MEMPROF_PROCESS_LIMITS_H
#define MEMPROF_PROCESS_LIMITS_H

/* The next program gets the limits that this one asked for. */
void limits_before_exec(void);
void limits_after_failed_exec(void);

#endif
