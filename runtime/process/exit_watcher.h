/* Writes the profile of a process that ends without passing through libc, as Go's programs do.
 *
 * Nothing of ours runs in such a process as it ends. So a second process shares its memory, which
 * thereby outlives it, and waits. That is one more process for the program to come across, so it is
 * there only with watch_exit=1, or under `memprof run` if the executable seems to need it. */
#ifndef MEMPROF_PROCESS_EXIT_WATCHER_H
#define MEMPROF_PROCESS_EXIT_WATCHER_H

/* Once the options are read. */
void exit_watcher_start(void);

/* The process has written its last profile itself. */
void exit_watcher_stop(void);

/* After a failed exec, and in the child of a fork. */
void exit_watcher_restart(void);

#endif
