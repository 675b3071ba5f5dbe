/* The malloc family under names of the runtime's own, which no program can replace. */
#ifndef MEMPROF_ALLOC_MALLOC_H
#define MEMPROF_ALLOC_MALLOC_H

#include <stddef.h>

void *our_malloc(size_t size_bytes);
void *our_calloc(size_t count, size_t element_bytes);
void *our_realloc(void *pointer, size_t size_bytes);
void our_free(void *pointer);
void *our_memalign(size_t alignment, size_t size_bytes);
void *our_aligned_alloc(size_t alignment, size_t size_bytes);
int our_posix_memalign(void **result, size_t alignment, size_t size_bytes);
void *our_valloc(size_t size_bytes);
void *our_pvalloc(size_t size_bytes);
size_t our_malloc_usable_size(void *pointer);

#endif
