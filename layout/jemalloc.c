/* jemalloc's own functions, on top of ours. Arenas and thread caches in the flags are ignored. */
#include "functions.h"

#include <string.h>

enum { ALIGNMENT_SHIFT_BITS = 0x3f, ZERO_FLAG = 0x40, MALLOC_ALIGNMENT = 16 };

static size_t alignment_of(int flags) {
    return (size_t)1 << (flags & ALIGNMENT_SHIFT_BITS);
}

/* The zeros reach to the end of the usable size, where those of a later rallocx start. */
void *our_mallocx(size_t size_bytes, int flags) {
    bool uses_calloc = flags & ZERO_FLAG && alignment_of(flags) <= MALLOC_ALIGNMENT;
    char *memory =
        uses_calloc ? our_calloc(size_bytes, 1) : our_memalign(alignment_of(flags), size_bytes);
    size_t zeroed_bytes = uses_calloc ? size_bytes : 0;
    if (memory && flags & ZERO_FLAG)
        memset(memory + zeroed_bytes, 0, our_malloc_usable_size(memory) - zeroed_bytes);
    return memory;
}

void *our_rallocx(void *pointer, size_t size_bytes, int flags) {
    if (!(flags & ZERO_FLAG) && alignment_of(flags) <= MALLOC_ALIGNMENT)
        return our_realloc(pointer, max_u64(size_bytes, 1));
    size_t old_bytes = our_malloc_usable_size(pointer);
    if (size_bytes <= old_bytes && size_bytes >= old_bytes / 2 &&
        (uintptr_t)pointer % alignment_of(flags) == 0)
        return pointer;
    /* Growing by a share keeps the copying linear. */
    void *memory = our_mallocx(
        size_bytes > old_bytes ? max_u64(size_bytes, old_bytes + old_bytes / 4) : size_bytes,
        flags);
    if (memory) {
        memcpy(memory, pointer, min_u64(size_bytes, old_bytes));
        our_free(pointer);
    }
    return memory;
}

/* A size that the block is sure to have; 0 if there can be no such block. */
size_t our_nallocx(size_t size_bytes, int flags) {
    (void)flags;
    return size_bytes > PTRDIFF_MAX ? 0 : align_up(size_bytes, MALLOC_ALIGNMENT);
}
