/* The allocator that the program would use without us: libc's, unless it has another. It serves the
 * blocks that are not recorded. */
#ifndef MEMPROF_BASE_NEXT_ALLOCATOR_H
#define MEMPROF_BASE_NEXT_ALLOCATOR_H

#include "base/dynamic_section.h"

#include <malloc.h>
#include <stdlib.h>

#define NEXT_ALLOCATOR_FUNCTIONS(X)                                                                \
    X(malloc) X(calloc) X(realloc) X(free) X(posix_memalign) X(aligned_alloc) X(malloc_usable_size)

struct allocator {
#define ALLOCATOR_POINTER(name) __typeof__(name) *(name);
    NEXT_ALLOCATOR_FUNCTIONS(ALLOCATOR_POINTER)
#undef ALLOCATOR_POINTER
};

extern HIDDEN struct allocator next_allocator;

void next_allocator_resolve(void);

/* Whether none of those functions is another library's, such as a wrapper. */
bool next_allocator_is_all_from(const struct dynamic_section *library);

#endif
