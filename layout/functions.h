/* Our allocation functions, by names that stay ours when a program replaces the public ones. */
#ifndef MEMPROF_LAYOUT_FUNCTIONS_H
#define MEMPROF_LAYOUT_FUNCTIONS_H

#include "base/compiler.h"

/* Weak, so that a program may have its own. */
#define REPLACEABLE __attribute__((weak)) EXPORTED

HIDDEN void *layout_malloc(size_t size_bytes);
HIDDEN void *layout_calloc(size_t count, size_t element_bytes);
HIDDEN void *layout_realloc(void *pointer, size_t size_bytes);
HIDDEN void *layout_memalign(size_t alignment, size_t size_bytes);
HIDDEN void *layout_aligned_alloc(size_t alignment, size_t size_bytes);
HIDDEN int layout_posix_memalign(void **result, size_t alignment, size_t size_bytes);
HIDDEN void *layout_valloc(size_t size_bytes);
HIDDEN void *layout_pvalloc(size_t size_bytes);
HIDDEN void layout_free(void *pointer);
HIDDEN size_t layout_malloc_usable_size(void *pointer);

HIDDEN void *layout_new(size_t size_bytes);
HIDDEN void *layout_new_nothrow(size_t size_bytes);
HIDDEN void *layout_new_aligned(size_t size_bytes, size_t alignment);
HIDDEN void *layout_new_aligned_nothrow(size_t size_bytes, size_t alignment);

/* Lets operator delete skip the simpler forms, if the program has replaced none of them. */
HIDDEN void layout_shorten_deletes(void);

HIDDEN void *layout_mallocx(size_t size_bytes, int flags);
HIDDEN void *layout_rallocx(void *pointer, size_t size_bytes, int flags);
HIDDEN size_t layout_nallocx(size_t size_bytes, int flags);

#endif
