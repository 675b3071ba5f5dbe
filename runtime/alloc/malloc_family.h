/* The malloc family, for the runtime and for the layout library. Each of those defines the first
 * functions below, and malloc_family.c makes the rest from them, with glibc's manners. No program
 * can replace these names. */
#ifndef MEMPROF_ALLOC_MALLOC_FAMILY_H
#define MEMPROF_ALLOC_MALLOC_FAMILY_H

#include "base/compiler.h"
#include "base/entry_point.h"

#include <malloc.h>
#include <stdlib.h>

void *our_malloc(size_t size_bytes);
void *our_calloc(size_t count, size_t element_bytes);
void *our_realloc(void *pointer, size_t size_bytes);
void our_free(void *pointer);
size_t our_malloc_usable_size(void *pointer);

/* `alignment` is a power of two. Sets errno if it returns NULL. */
void *our_allocate_aligned(size_t size_bytes, size_t alignment,
                           const struct entry_point *entry_point);

/* The program has asked for an alignment that the standard does not allow. */
void our_note_bad_alignment(size_t alignment);

/* Whether aligned_alloc rounds up one that is no power of two, as glibc did before 2.38. */
bool our_rounds_alignment(size_t alignment);

/* Gives our_NAME its public name, in the file that defines it. A program may have its own. */
#define PUBLISH(name) __attribute__((weak, alias("our_" #name))) EXPORTED __typeof__(name) name

/* What malloc_family.c defines. */
void *our_memalign(size_t alignment, size_t size_bytes);
void *our_aligned_alloc(size_t alignment, size_t size_bytes);
int our_posix_memalign(void **result, size_t alignment, size_t size_bytes);
void *our_valloc(size_t size_bytes);
void *our_pvalloc(size_t size_bytes);

#endif
