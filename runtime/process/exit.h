/* Writes the profile when the process ends by its own will. */
#ifndef MEMPROF_PROCESS_EXIT_H
#define MEMPROF_PROCESS_EXIT_H

/* Must come before any other atexit, so that the profile is written after every destructor. */
void exit_start(void);

/* What _exit does. */
_Noreturn void exit_at_once(int status);

#endif
