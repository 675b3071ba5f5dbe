/* The program's view of its limits on address space and data, which leaves the shadow out. */
#ifndef MEMPROF_INTERCEPT_LIMITS_H
#define MEMPROF_INTERCEPT_LIMITS_H

/* The next program gets the limits that this one asked for. */
void limits_before_exec(void);
void limits_after_failed_exec(void);

#endif
