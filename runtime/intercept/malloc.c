/* The malloc family, with glibc's manners. The work is done in blocks.c. */
#include "base/pages.h"
#include "intercept/blocks.h"
#include "intercept/guard.h"
#include "intercept/interpose.h"
#include "intercept/stock_manners.h"

#include <errno.h>

INTERPOSE void *malloc(size_t size_bytes) {
    if (blocks_skips_allocation(size_bytes))
        return libc.malloc(size_bytes);
    DESCRIBE_CALL(malloc, "malloc");
    return blocks_allocate(size_bytes, &call);
}

INTERPOSE void free(void *pointer) {
    if (blocks_skips_free(pointer)) {
        libc.free(pointer);
        return;
    }
    DESCRIBE_CALL(free, "free");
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

INTERPOSE void *calloc(size_t count, size_t element_bytes) {
    size_t size_bytes = saturating_product(count, element_bytes);
    if (blocks_skips_allocation(size_bytes))
        return libc.calloc(count, element_bytes);
    DESCRIBE_CALL(calloc, "calloc");
    void *memory = blocks_allocate(size_bytes, &call);
    if (memory && !(size_bytes > SIZE_CLASS_MAX_BYTES && heap_is_zeroed(memory)))
        libc.memset(memory, 0, size_bytes);
    return memory;
}

INTERPOSE void *realloc(void *pointer, size_t size_bytes) {
    if (blocks_skips_free(pointer) && blocks_skips_allocation(size_bytes))
        return libc.realloc(pointer, size_bytes);
    DESCRIBE_CALL(realloc, "realloc");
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

INTERPOSE void *memalign(size_t alignment, size_t size_bytes) {
    DESCRIBE_CALL(memalign, "memalign");
    return allocate_with_any_alignment(alignment, size_bytes, &call);
}

INTERPOSE void *aligned_alloc(size_t alignment, size_t size_bytes) {
    DESCRIBE_CALL(aligned_alloc, "aligned_alloc");
    if (!is_power_of_two(alignment) || size_bytes % alignment != 0)
        manners_on_bad_alignment(alignment);
    if (!is_power_of_two(alignment)) {
        /* glibc refuses these since 2.38, so ask the one that is here. */
        void *trial = NEXT(aligned_alloc)(alignment, 1);
        if (!trial)
            return NULL;
        libc.free(trial);
    }
    return allocate_with_any_alignment(alignment, size_bytes, &call);
}

INTERPOSE int posix_memalign(void **result, size_t alignment, size_t size_bytes) {
    DESCRIBE_CALL(posix_memalign, "posix_memalign");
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

INTERPOSE void *valloc(size_t size_bytes) {
    DESCRIBE_CALL(valloc, "valloc");
    return blocks_allocate_aligned(size_bytes, page_bytes(), &call);
}

INTERPOSE void *pvalloc(size_t size_bytes) {
    DESCRIBE_CALL(pvalloc, "pvalloc");
    size_t rounded_bytes = align_up(size_bytes, page_bytes());
    return blocks_allocate_aligned(rounded_bytes < size_bytes ? SIZE_MAX : rounded_bytes,
                                   page_bytes(), &call);
}

/* Exactly what was asked for: accesses past that would not all be counted. */
INTERPOSE size_t malloc_usable_size(void *pointer) {
    struct live_block block;
    if (heap_find(pointer, &block))
        return block.size_bytes;
    return heap_is_foreign(pointer) ? NEXT(malloc_usable_size)(pointer) : 0;
}

INTERPOSE int malloc_trim(size_t kept_bytes) {
    bool is_trimmed = NEXT(malloc_trim)(kept_bytes);
    if (guard_enter()) {
        is_trimmed |= page_heap_trim();
        guard_leave();
    }
    return is_trimmed;
}
