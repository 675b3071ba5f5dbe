/* The malloc family, with glibc's manners. The work is done in blocks.c. */
#include "alloc/malloc.h"

#include "alloc/blocks.h"
#include "base/pages.h"
#include "process/failures.h"
#include "process/guard.h"
#include "process/interpose.h"

#include <errno.h>

void *our_malloc(size_t size_bytes) {
    if (blocks_skips_allocation(size_bytes))
        return next_allocator.malloc(size_bytes);
    DESCRIBE_CALL(our_malloc, "malloc");
    return blocks_allocate(size_bytes, &call);
}

void our_free(void *pointer) {
    if (blocks_skips_free(pointer)) {
        next_allocator.free(pointer);
        return;
    }
    DESCRIBE_CALL(our_free, "free");
    blocks_free(pointer, &call);
}

INTERPOSE void cfree(void *pointer) {
    free(pointer);
}

INTERPOSE void free_sized(void *pointer, size_t size_bytes) {
    (void)size_bytes;
    free(pointer);
}

INTERPOSE void free_aligned_sized(void *pointer, size_t alignment, size_t size_bytes) {
    (void)alignment, (void)size_bytes;
    free(pointer);
}

void *our_calloc(size_t count, size_t element_bytes) {
    size_t size_bytes = saturating_product(count, element_bytes);
    if (blocks_skips_allocation(size_bytes))
        return next_allocator.calloc(count, element_bytes);
    DESCRIBE_CALL(our_calloc, "calloc");
    void *memory = blocks_allocate(size_bytes, &call);
    if (memory && !(size_bytes > SIZE_CLASS_MAX_BYTES && heap_is_zeroed(memory)))
        glibc.memset(memory, 0, size_bytes);
    return memory;
}

void *our_realloc(void *pointer, size_t size_bytes) {
    if (blocks_skips_free(pointer) && blocks_skips_allocation(size_bytes))
        return next_allocator.realloc(pointer, size_bytes);
    DESCRIBE_CALL(our_realloc, "realloc");
    return blocks_reallocate(pointer, size_bytes, &call);
}

INTERPOSE void *reallocarray(void *pointer, size_t count, size_t element_bytes) {
    return realloc(pointer, saturating_product(count, element_bytes));
}

/* Any alignment is rounded up to a power of two. */
static void *allocate_with_any_alignment(size_t alignment, size_t size_bytes,
                                         const struct call *call) {
    if (alignment && !is_power_of_two(alignment))
        manners_on_bad_alignment(alignment);
    if (alignment > SIZE_MAX / 2 + 1) {
        errno = EINVAL;
        return NULL;
    }
    return blocks_allocate_aligned(size_bytes, round_up_to_power_of_two(alignment), call);
}

void *our_memalign(size_t alignment, size_t size_bytes) {
    DESCRIBE_CALL(our_memalign, "memalign");
    return allocate_with_any_alignment(alignment, size_bytes, &call);
}

void *our_aligned_alloc(size_t alignment, size_t size_bytes) {
    DESCRIBE_CALL(our_aligned_alloc, "aligned_alloc");
    if (!is_power_of_two(alignment) || size_bytes % alignment != 0)
        manners_on_bad_alignment(alignment);
    if (!is_power_of_two(alignment)) {
        /* glibc refuses these since 2.38, so ask the one that is here. */
        startup_ensure();
        void *trial = next_allocator.aligned_alloc(alignment, 1);
        if (!trial)
            return NULL;
        next_allocator.free(trial);
    }
    return allocate_with_any_alignment(alignment, size_bytes, &call);
}

int our_posix_memalign(void **result, size_t alignment, size_t size_bytes) {
    DESCRIBE_CALL(our_posix_memalign, "posix_memalign");
    if (!is_power_of_two(alignment) || alignment < sizeof(void *)) {
        manners_on_bad_alignment(alignment);
        return EINVAL;
    }
    void *memory = blocks_allocate_aligned(size_bytes, alignment, &call);
    if (!memory)
        return ENOMEM;
    *result = memory;
    return 0;
}

void *our_valloc(size_t size_bytes) {
    DESCRIBE_CALL(our_valloc, "valloc");
    return blocks_allocate_aligned(size_bytes, page_bytes(), &call);
}

void *our_pvalloc(size_t size_bytes) {
    DESCRIBE_CALL(our_pvalloc, "pvalloc");
    size_t rounded_bytes = align_up(size_bytes, page_bytes());
    return blocks_allocate_aligned(rounded_bytes < size_bytes ? SIZE_MAX : rounded_bytes,
                                   page_bytes(), &call);
}

size_t our_malloc_usable_size(void *pointer) {
    return blocks_usable_size(pointer);
}

#define EXPORT(name) ALIAS_OF(our_##name) __typeof__(name) name;
EXPORT(malloc)
EXPORT(free)
EXPORT(calloc)
EXPORT(realloc)
EXPORT(memalign)
EXPORT(aligned_alloc)
EXPORT(posix_memalign)
EXPORT(valloc)
EXPORT(pvalloc)
EXPORT(malloc_usable_size)

INTERPOSE int malloc_trim(size_t kept_bytes) {
    bool is_trimmed = NEXT(malloc_trim)(kept_bytes);
    if (guard_enter()) {
        is_trimmed |= page_heap_trim();
        guard_leave();
    }
    return is_trimmed;
}
