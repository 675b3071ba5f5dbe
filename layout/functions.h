/* Our allocation functions beyond the malloc family, by names that stay ours when a program
 * replaces the public ones. */
#ifndef MEMPROF_LAYOUT_FUNCTIONS_H
#define MEMPROF_LAYOUT_FUNCTIONS_H

#include "alloc/malloc_family.h"

HIDDEN void *our_new(size_t size_bytes);
HIDDEN void *our_new_nothrow(size_t size_bytes);
HIDDEN void *our_new_aligned(size_t size_bytes, size_t alignment);
HIDDEN void *our_new_aligned_nothrow(size_t size_bytes, size_t alignment);

/* Lets operator delete skip the simpler forms, if the program has replaced none of them. */
HIDDEN void our_shorten_deletes(void);

HIDDEN void *our_mallocx(size_t size_bytes, int flags);
HIDDEN void *our_rallocx(void *pointer, size_t size_bytes, int flags);
HIDDEN size_t our_nallocx(size_t size_bytes, int flags);

#endif
