/* The functions that only jemalloc, tcmalloc or mimalloc has, for blocks that may be ours. */
#ifndef MEMPROF_ALLOC_ALLOCATOR_EXTENSIONS_H
#define MEMPROF_ALLOC_ALLOCATOR_EXTENSIONS_H

#include "base/redirect.h"

/* These take a block of the library's, or one of ours. */
struct block_takers {
    void (*free)(void *pointer);
    void *(*realloc)(void *pointer, size_t size_bytes);
    size_t (*usable_size)(void *pointer);
};

bool allocator_extensions_are_in(const struct dynamic_section *library);

/* For one library, before its standard names. If `is_next_allocator`, the functions that make a
 * plain block record it. Returns 0 or an error number. */
int allocator_extensions_redirect(const struct dynamic_section *library,
                                  const struct block_takers *takers, bool is_next_allocator);

#endif
