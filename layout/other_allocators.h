/* Our dealings with the allocators that are loaded into the process as libraries. */
#ifndef MEMPROF_LAYOUT_OTHER_ALLOCATORS_H
#define MEMPROF_LAYOUT_OTHER_ALLOCATORS_H

#include <stdbool.h>

/* Leads every way into glibc's allocator, jemalloc and tcmalloc to us, so that any block can be
 * given to any function. */
void other_allocators_redirect(void);

/* mimalloc calls mmap, clock_gettime and others in the middle of its work. A wrapper of one could
 * allocate, or wait for a lock that its own caller holds. After this, mimalloc calls libc's. */
void mimalloc_bypass_wrappers(void);

/* The driver puts mimalloc after libc. If it comes first, the program itself asked for it. */
bool mimalloc_is_before_libc(void);

#endif
