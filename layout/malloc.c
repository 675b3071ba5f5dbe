/* The malloc family, with glibc's manners. */
#include "heaps.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void *malloc_of_layout(size_t size_bytes) {
    void *memory = heaps_try_small(size_bytes);
    return LIKELY(memory) ? memory : heaps_allocate(size_bytes, LEAST_ALIGNMENT, false);
}

REPLACEABLE __attribute__((alias("malloc_of_layout"))) void *malloc(size_t size_bytes);

REPLACEABLE void *calloc(size_t count, size_t element_bytes) {
    size_t size_bytes = saturating_product(count, element_bytes);
    void *memory = heaps_try_small(size_bytes);
    return memory ? memset(memory, 0, size_bytes)
                  : heaps_allocate(size_bytes, LEAST_ALIGNMENT, true);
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
        return malloc_of_layout(size_bytes);
    size_t old_bytes = mi_usable_size(pointer);
    if (size_bytes > 0 && size_bytes <= old_bytes && size_bytes >= old_bytes / 2 &&
        heaps_is_in_place(pointer))
        return pointer;
    void *memory = size_bytes > 0 ? malloc_of_layout(size_bytes) : NULL;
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
               ? malloc_of_layout(size_bytes)
               : heaps_allocate(size_bytes, round_up_to_power_of_two(alignment), false);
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
