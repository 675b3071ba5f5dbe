/* Every operator new and operator delete. */
#ifndef MEMPROF_ALLOC_NEW_H
#define MEMPROF_ALLOC_NEW_H

/* Finds out whether the program has replaced any. */
void new_start(void);

#endif
