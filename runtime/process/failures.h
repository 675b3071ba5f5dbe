/* Stock reports a failure and ends the process where glibc lets the program go on. Its options ask
 * for that here; by default none of it happens. */
#ifndef MEMPROF_PROCESS_FAILURES_H
#define MEMPROF_PROCESS_FAILURES_H

#include "base/compiler.h"

extern HIDDEN void (*failures_death_callback)(void);

/* These end the process if an option says so, and otherwise return. */
void failures_on_failed_allocation(size_t size_bytes, bool can_return_null);
void failures_on_bad_alignment(size_t alignment);
void failures_on_fatal_signal(int number);

/* False if an option says that this signal is to leave no profile. */
bool failures_want_dump(int number);

#endif
