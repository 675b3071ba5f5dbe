/* What differs between the runtime that an executable links (host_linked.c) and the one that is
 * preloaded (host_preloaded.c). Each is built with one of the two. */
#ifndef MEMPROF_PROCESS_HOST_H
#define MEMPROF_PROCESS_HOST_H

#include <stdbool.h>

/* Returns false if the runtime is to stand down, and pass every call on. */
bool host_start(void);

/* Once the options are read, says what will be missing from the profile. */
void host_warn_of_gaps(void);

/* Instrumented code has been loaded, and is about to run. */
void host_prepare_for_counting(void);

#endif
