/* The malloc family under all of glibc's names, with glibc's manners. */
#include "functions.h"
#include "heaps.h"
#include "mapped.h"
#include "startup.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static SLOW_PATH void *allocate_slow(size_t size_bytes, size_t alignment, bool is_zeroed) {
    startup_ensure();
    return heaps_allocate(size_bytes, alignment, is_zeroed);
}

void *layout_malloc(size_t size_bytes) {
    void *memory = heaps_try_small(size_bytes);
    return LIKELY(memory) ? memory : allocate_slow(size_bytes, LEAST_ALIGNMENT, false);
}

void *layout_calloc(size_t count, size_t element_bytes) {
    size_t size_bytes = saturating_product(count, element_bytes);
    void *memory = heaps_try_small(size_bytes);
    return memory ? memset(memory, 0, size_bytes)
                  : allocate_slow(size_bytes, LEAST_ALIGNMENT, true);
}

void layout_free(void *pointer) {
    if (LIKELY((uintptr_t)pointer % MAPPED_ALIGNMENT))
        mi_free(pointer);
    else if (pointer)
        heaps_free(pointer);
}

void *layout_realloc(void *pointer, size_t size_bytes) {
    if (!pointer)
        return layout_malloc(size_bytes);
    if (size_bytes > 0)
        return heaps_resize(pointer, size_bytes);
    heaps_free(pointer);
    return NULL;
}

void *layout_memalign(size_t alignment, size_t size_bytes) {
    if (alignment > SIZE_MAX / 2 + 1) {
        errno = EINVAL;
        return NULL;
    }
    return alignment <= LEAST_ALIGNMENT
               ? layout_malloc(size_bytes)
               : allocate_slow(size_bytes, round_up_to_power_of_two(alignment), false);
}

void *layout_aligned_alloc(size_t alignment, size_t size_bytes) {
    if (__GLIBC_PREREQ(2, 38) && !is_power_of_two(alignment)) {
        errno = EINVAL;
        return NULL;
    }
    return layout_memalign(alignment, size_bytes);
}

int layout_posix_memalign(void **result, size_t alignment, size_t size_bytes) {
    if (!is_power_of_two(alignment) || alignment < sizeof(void *))
        return EINVAL;
    void *memory = layout_memalign(alignment, size_bytes);
    if (memory)
        *result = memory;
    return memory ? 0 : ENOMEM;
}

void *layout_valloc(size_t size_bytes) {
    return layout_memalign((size_t)getpagesize(), size_bytes);
}

void *layout_pvalloc(size_t size_bytes) {
    return layout_valloc(max_u64(align_up(size_bytes, (size_t)getpagesize()), size_bytes));
}

size_t layout_malloc_usable_size(void *pointer) {
    return pointer ? heaps_usable_bytes(pointer) : 0;
}

#define PUBLISH_AS(public_name, name)                                                              \
    REPLACEABLE __typeof__(layout_##name) public_name __attribute__((alias("layout_" #name)))
#define PUBLISH(name) PUBLISH_AS(name, name)
#define PUBLISH_TWICE(name)                                                                        \
    PUBLISH(name);                                                                                 \
    PUBLISH_AS(__libc_##name, name)

PUBLISH_TWICE(malloc);
PUBLISH_TWICE(calloc);
PUBLISH_TWICE(realloc);
PUBLISH_TWICE(free);
PUBLISH_TWICE(memalign);
PUBLISH_TWICE(valloc);
PUBLISH_TWICE(pvalloc);
PUBLISH(aligned_alloc);
PUBLISH(posix_memalign);
PUBLISH(malloc_usable_size);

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

REPLACEABLE void *reallocarray(void *pointer, size_t count, size_t element_bytes) {
    return realloc(pointer, saturating_product(count, element_bytes));
}

REPLACEABLE int malloc_trim(size_t kept_bytes) {
    (void)kept_bytes;
    heaps_trim();
    return 1;
}
