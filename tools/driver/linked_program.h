/* Looks at what the linker made. Its options and scripts are too many for the command line to tell
 * whether a program really gets our allocator. */
#ifndef MEMPROF_DRIVER_LINKED_PROGRAM_H
#define MEMPROF_DRIVER_LINKED_PROGRAM_H

#include "driver/request.h"

/* If it does not, removes the program and fails with the reason. */
void linked_program_check(const char *path, const struct request *request);

#endif
