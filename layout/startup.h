/* Starts the library before the program's constructors, or at the first allocation if that is
 * earlier. */
#ifndef MEMPROF_LAYOUT_STARTUP_H
#define MEMPROF_LAYOUT_STARTUP_H

/* Returns at once if the start is under way, as when it calls a wrapper that allocates. */
void startup_ensure(void);

#endif
