/* The runtime learns of an unload when the loader frees its record of the library
 * (unwind/frames.h). With sampling, free passes a foreign block on unseen, so our calloc keeps the
 * loader's blocks in our heap. This sees to a program that has a calloc of its own, whose blocks
 * may come from anywhere. */
#ifndef MEMPROF_ALLOC_UNLOADS_H
#define MEMPROF_ALLOC_UNLOADS_H

/* After other_routes_start. */
void unloads_start(void);

#endif
