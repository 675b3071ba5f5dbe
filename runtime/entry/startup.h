/* The second step of start-up, after process/entrance.h. It reads the options, decides the mode and
 * hooks the process's end, before any constructor runs. */
#ifndef MEMPROF_ENTRY_STARTUP_H
#define MEMPROF_ENTRY_STARTUP_H

void startup_complete(int argument_count, char **arguments, char **environment);

#endif
