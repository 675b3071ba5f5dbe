#include "alloc/malloc_family.h"

#include <errno.h>
#include <unistd.h>

/* Any alignment is rounded up to a power of two. */
static void *allocate_with_any_alignment(size_t alignment, size_t size_bytes,
                                         const struct entry_point *entry_point) {
    if (alignment && !is_power_of_two(alignment))
        our_note_bad_alignment(alignment);
    if (alignment > SIZE_MAX / 2 + 1) {
        errno = EINVAL;
        return NULL;
    }
    return our_allocate_aligned(size_bytes, round_up_to_power_of_two(alignment), entry_point);
}

void *our_memalign(size_t alignment, size_t size_bytes) {
    DESCRIBE_ENTRY_POINT(our_memalign, "memalign");
    return allocate_with_any_alignment(alignment, size_bytes, &entry_point);
}

void *our_aligned_alloc(size_t alignment, size_t size_bytes) {
    DESCRIBE_ENTRY_POINT(our_aligned_alloc, "aligned_alloc");
    if (!is_power_of_two(alignment) || size_bytes % alignment != 0)
        our_note_bad_alignment(alignment);
    if (!is_power_of_two(alignment) && !our_rounds_alignment(alignment)) {
        errno = EINVAL;
        return NULL;
    }
    return allocate_with_any_alignment(alignment, size_bytes, &entry_point);
}

int our_posix_memalign(void **result, size_t alignment, size_t size_bytes) {
    DESCRIBE_ENTRY_POINT(our_posix_memalign, "posix_memalign");
    if (!is_power_of_two(alignment) || alignment < sizeof(void *)) {
        our_note_bad_alignment(alignment);
        return EINVAL;
    }
    void *memory = our_allocate_aligned(size_bytes, alignment, &entry_point);
    if (!memory)
        return ENOMEM;
    *result = memory;
    return 0;
}

void *our_valloc(size_t size_bytes) {
    DESCRIBE_ENTRY_POINT(our_valloc, "valloc");
    return our_allocate_aligned(size_bytes, (size_t)getpagesize(), &entry_point);
}

void *our_pvalloc(size_t size_bytes) {
    DESCRIBE_ENTRY_POINT(our_pvalloc, "pvalloc");
    size_t alignment = (size_t)getpagesize();
    size_t rounded_bytes = align_up(size_bytes, alignment);
    return our_allocate_aligned(rounded_bytes < size_bytes ? SIZE_MAX : rounded_bytes, alignment,
                                &entry_point);
}

PUBLISH(memalign);
PUBLISH(aligned_alloc);
PUBLISH(posix_memalign);
PUBLISH(valloc);
PUBLISH(pvalloc);

/* These go by the public names, and so follow a program's own free and realloc. */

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

INTERPOSE void *reallocarray(void *pointer, size_t count, size_t element_bytes) {
    return realloc(pointer, saturating_product(count, element_bytes));
}
