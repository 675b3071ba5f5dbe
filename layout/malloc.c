/* The malloc family, with glibc's manners. */
#include "heaps.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

REPLACEABLE void *malloc(size_t size_bytes) {
    return heaps_allocate(size_bytes, false);
}

REPLACEABLE void *calloc(size_t count, size_t element_bytes) {
    return heaps_allocate(saturating_product(count, element_bytes), true);
}

REPLACEABLE void free(void *pointer) {
    mi_free(pointer);
}

REPLACEABLE void cfree(void *pointer) {
    free(pointer);
}

REPLACEABLE void free_sized(void *pointer, size_t size_bytes) {
    (void)size_bytes;
    free(pointer);
}

REPLACEABLE void free_aligned_sized(void *pointer, size_t alignment, size_t size_bytes) {
    (void)alignment, (void)size_bytes;
    free(pointer);
}

/* As in the profile, the new block belongs to the context of the realloc. */
REPLACEABLE void *realloc(void *pointer, size_t size_bytes) {
    if (!pointer)
        return heaps_allocate(size_bytes, false);
    size_t old_bytes = mi_usable_size(pointer);
    if (size_bytes > 0 && size_bytes <= old_bytes && size_bytes >= old_bytes / 2 &&
        heaps_is_in_place(pointer))
        return pointer;
    void *memory = size_bytes > 0 ? heaps_allocate(size_bytes, false) : NULL;
    if (memory)
        memcpy(memory, pointer, min_u64(size_bytes, old_bytes));
    if (memory || size_bytes == 0)
        mi_free(pointer);
    return memory;
}

REPLACEABLE void *reallocarray(void *pointer, size_t count, size_t element_bytes) {
    return realloc(pointer, saturating_product(count, element_bytes));
}

REPLACEABLE void *memalign(size_t alignment, size_t size_bytes) {
    if (alignment > SIZE_MAX / 2 + 1) {
        errno = EINVAL;
        return NULL;
    }
    return alignment <= LEAST_ALIGNMENT
               ? heaps_allocate(size_bytes, false)
               : heaps_allocate_slow(size_bytes, round_up_to_power_of_two(alignment), false);
}

REPLACEABLE void *aligned_alloc(size_t alignment, size_t size_bytes) {
    if (__GLIBC_PREREQ(2, 38) && !is_power_of_two(alignment)) {
        errno = EINVAL;
        return NULL;
    }
    return memalign(alignment, size_bytes);
}

REPLACEABLE int posix_memalign(void **result, size_t alignment, size_t size_bytes) {
    if (!is_power_of_two(alignment) || alignment < sizeof(void *))
        return EINVAL;
    void *memory = memalign(alignment, size_bytes);
    if (memory)
        *result = memory;
    return memory ? 0 : ENOMEM;
}

REPLACEABLE void *valloc(size_t size_bytes) {
    return memalign((size_t)getpagesize(), size_bytes);
}

REPLACEABLE void *pvalloc(size_t size_bytes) {
    return valloc(max_u64(align_up(size_bytes, (size_t)getpagesize()), size_bytes));
}

REPLACEABLE size_t malloc_usable_size(void *pointer) {
    return mi_usable_size(pointer);
}

REPLACEABLE int malloc_trim(size_t kept_bytes) {
    (void)kept_bytes;
    mi_collect(true);
    return 1;
}
