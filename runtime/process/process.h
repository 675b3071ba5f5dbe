/* Operations on the runtime as a whole, from any state that a thread can be in. */
#ifndef MEMPROF_PROCESS_PROCESS_H
#define MEMPROF_PROCESS_PROCESS_H

#include "base/compiler.h"

#include <memprof/raw_format.h>

/* Writes a snapshot while the process goes on. From inside the runtime, it is put off. */
bool process_dump(enum memprof_raw_reason reason);

/* Writes the profile of a process that is probably about to end. This cannot wait, so if the thread
 * has been interrupted inside the runtime, it gives up the locks that it holds. */
void process_dump_before_end(enum memprof_raw_reason reason);

/* Of the threads that try to end the process, the first would have done so at once. So this makes
 * any other wait for that. Returns whether this thread had not called it before. */
bool process_claim_end(void);

/* The same as process_dump_before_end, for a process that is certainly about to end. From then on,
 * a thread that tries to exit, dump or fork waits for that end, and so cannot change the exit
 * status. */
void process_dump_and_hold(void);

#endif
