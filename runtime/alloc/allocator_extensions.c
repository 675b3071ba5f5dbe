#include "alloc/allocator_extensions.h"

#include "alloc/blocks.h"
#include "alloc/malloc_family.h"
#include "base/cxx_library.h"

#include <errno.h>

static struct block_takers takers;
static struct allocator own; /* the library's */

/* Every function here takes at most this many words. Passing on too many does no harm. */
typedef uintptr_t any_function(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t);
enum { MOST_ARGUMENTS = 6 };

/* Resizing that only the library can do, such as into a heap of the program's choice. The library
 * is given a copy of our block, so the result is its own. */
static uintptr_t resize_copy(any_function *resize, uintptr_t arguments[MOST_ARGUMENTS],
                             int pointer_index, bool frees_on_failure) {
    void *ours = (void *)arguments[pointer_index];
    void *copy = NULL;
    if (heap_is_foreign(ours)) {
        ours = NULL;
    } else {
        size_t size_bytes = blocks_usable_size(ours);
        if (!(copy = own.calloc(size_bytes, 1)))
            return 0;
        arguments[pointer_index] = (uintptr_t)glibc.memcpy(copy, ours, size_bytes);
    }
    uintptr_t result =
        resize(arguments[0], arguments[1], arguments[2], arguments[3], arguments[4], arguments[5]);
    if (ours && (result || frees_on_failure))
        our_free(ours);
    else if (ours)
        own.free(copy);
    return result;
}

/* Each with the place of its pointer, and whether it frees the block if it fails. */
// clang-format off
#define OTHER_RESIZERS(X)                                                                          \
    X(mi_reallocn, 0, false) X(mi_reallocarray, 0, false) X(mi_reallocf, 0, true)                  \
    X(reallocarray, 0, false) X(reallocf, 0, true)                                                 \
    X(mi_rezalloc, 0, false) X(mi_recalloc, 0, false)                                              \
    X(mi_new_realloc, 0, false) X(mi_new_reallocn, 0, false)                                       \
    X(mi_realloc_aligned, 0, false) X(mi_realloc_aligned_at, 0, false)                             \
    X(mi_rezalloc_aligned, 0, false) X(mi_rezalloc_aligned_at, 0, false)                           \
    X(mi_recalloc_aligned, 0, false) X(mi_recalloc_aligned_at, 0, false)                           \
    X(mi_aligned_recalloc, 0, false) X(mi_aligned_offset_recalloc, 0, false)                       \
    X(mi_heap_realloc, 1, false) X(mi_heap_reallocn, 1, false) X(mi_heap_reallocf, 1, true)        \
    X(mi_heap_rezalloc, 1, false) X(mi_heap_recalloc, 1, false)                                    \
    X(mi_heap_realloc_aligned, 1, false) X(mi_heap_realloc_aligned_at, 1, false)                   \
    X(mi_heap_rezalloc_aligned, 1, false) X(mi_heap_rezalloc_aligned_at, 1, false)                 \
    X(mi_heap_recalloc_aligned, 1, false) X(mi_heap_recalloc_aligned_at, 1, false) \
    X(mi_theap_realloc, 1, false) X(mi_theap_rezalloc, 1, false) X(mi_urealloc, 0, false)
// clang-format on

#define DEFINE_RESIZER(name, pointer_index, frees_on_failure)                                      \
    static any_function *original_##name;                                                          \
    static uintptr_t guarded_##name(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d,            \
                                    uintptr_t e, uintptr_t f) {                                    \
        return resize_copy(original_##name, (uintptr_t[]){a, b, c, d, e, f}, pointer_index,        \
                           frees_on_failure);                                                      \
    }
OTHER_RESIZERS(DEFINE_RESIZER)
DEFINE_RESIZER(rallocx, 0, false)

/* Questions about where a block lies, with the place of the pointer. Ours stand for blocks of the
 * default heap. */
#define OWNERSHIP_QUERIES(X)                                                                       \
    X(mi_is_in_heap_region, 0)                                                                     \
    X(mi_check_owned, 0)                                                                           \
    X(mi_any_heap_contains, 0)                                                                     \
    X(mi_heap_check_owned, 1)                                                                      \
    X(mi_heap_contains_block, 1)                                                                   \
    X(mi_heap_contains, 1) X(mi_arena_contains, 1) X(mi_heap_of, 0) X(mi_thread_id_of, 0)

static uintptr_t ask_about_stand_in(any_function *ask, uintptr_t arguments[2], int pointer_index) {
    void *stand_in = heap_is_foreign((void *)arguments[pointer_index]) ? NULL : own.malloc(1);
    if (stand_in)
        arguments[pointer_index] = (uintptr_t)stand_in;
    uintptr_t answer = ask(arguments[0], arguments[1], 0, 0, 0, 0);
    own.free(stand_in);
    return answer;
}

#define DEFINE_QUERY(name, pointer_index)                                                          \
    static any_function *original_##name;                                                          \
    static uintptr_t guarded_##name(uintptr_t a, uintptr_t b) {                                    \
        return ask_about_stand_in(original_##name, (uintptr_t[]){a, b}, pointer_index);            \
    }
OWNERSHIP_QUERIES(DEFINE_QUERY)

/* jemalloc's flags. An arena may have memory of a special kind, so its blocks stay jemalloc's. */
enum { ALIGNMENT_LOG2_MASK = 0x3f, ZERO_FLAG = 0x40, ARENA_SHIFT = 20 };

static size_t alignment_in(int flags) {
    return (size_t)1 << (flags & ALIGNMENT_LOG2_MASK);
}

static bool names_arena(int flags) {
    return (unsigned)flags >> ARENA_SHIFT != 0;
}

static struct {
    void *(*mallocx)(size_t size_bytes, int flags);
    void (*dallocx)(void *pointer, int flags);
    size_t (*xallocx)(void *pointer, size_t size_bytes, size_t extra_bytes, int flags);
    size_t (*nallocx)(size_t size_bytes, int flags);
    void *(*mi_expand)(void *pointer, size_t size_bytes);
    size_t (*get_allocated_size)(void *extension, void *pointer);
    int (*get_ownership)(void *extension, void *pointer);
} originals;

static void zero_from(void *memory, size_t offset, int flags) {
    size_t end = memory && (flags & ZERO_FLAG) ? blocks_usable_size(memory) : 0;
    if (end > offset && (offset > 0 || !heap_is_zeroed(memory)))
        glibc.memset((char *)memory + offset, 0, end - offset);
}

static void *our_mallocx(size_t size_bytes, int flags) {
    DESCRIBE_CALL(our_mallocx, "mallocx");
    if (names_arena(flags))
        return originals.mallocx(size_bytes, flags);
    void *memory = blocks_allocate_aligned(size_bytes, alignment_in(flags), &call);
    zero_from(memory, 0, flags);
    return memory;
}

static void *our_rallocx(void *pointer, size_t size_bytes, int flags) {
    DESCRIBE_CALL(our_rallocx, "rallocx");
    if (names_arena(flags))
        return (void *)guarded_rallocx((uintptr_t)pointer, size_bytes, (uintptr_t)flags, 0, 0, 0);
    size_t old_bytes = blocks_usable_size(pointer);
    void *memory;
    /* realloc aligns any block as far as its size, up to a point. */
    if (alignment_in(flags) <= min_u64(size_bytes, _Alignof(max_align_t))) {
        memory = blocks_reallocate(pointer, size_bytes, &call);
    } else if ((memory = blocks_allocate_aligned(size_bytes, alignment_in(flags), &call))) {
        glibc.memcpy(memory, pointer, min_u64(old_bytes, blocks_usable_size(memory)));
        our_free(pointer);
    }
    zero_from(memory, old_bytes, flags);
    return memory;
}

/* The flags may keep a block of jemalloc's own out of the thread's cache. */
static void our_dallocx(void *pointer, int flags) {
    if (heap_is_foreign(pointer))
        originals.dallocx(pointer, flags);
    else
        our_free(pointer);
}

static void our_sdallocx(void *pointer, size_t size_bytes, int flags) {
    (void)size_bytes;
    our_dallocx(pointer, flags);
}

/* Resizing in place may always fail. */
static size_t our_xallocx(void *pointer, size_t size_bytes, size_t extra_bytes, int flags) {
    return heap_is_foreign(pointer) ? originals.xallocx(pointer, size_bytes, extra_bytes, flags)
                                    : blocks_usable_size(pointer);
}

static void *our_mi_expand(void *pointer, size_t size_bytes) {
    if (heap_is_foreign(pointer))
        return originals.mi_expand(pointer, size_bytes);
    return size_bytes <= blocks_usable_size(pointer) ? pointer : NULL;
}

/* A program may use all that these promise, and our blocks have just the size asked for. */
static size_t our_nallocx(size_t size_bytes, int flags) {
    size_t rounded_bytes = originals.nallocx(size_bytes, flags);
    return names_arena(flags) ? rounded_bytes : min_u64(rounded_bytes, max_u64(size_bytes, 1));
}

static size_t our_good_size(size_t size_bytes) {
    return max_u64(size_bytes, 1);
}

static void *our_mi_realloc(void *pointer, size_t size_bytes) {
    return takers.realloc(pointer, max_u64(size_bytes, 1)); /* a size of 0 does not free */
}

static int our_reallocarr(void **place, size_t count, size_t element_bytes) {
    if (!place)
        return errno = EINVAL;
    void *memory = our_mi_realloc(*place, saturating_product(count, element_bytes));
    if (memory)
        *place = memory;
    return memory ? 0 : ENOMEM;
}

static void our_mi_ufree(void *pointer, size_t *freed_bytes) {
    if (freed_bytes)
        *freed_bytes = takers.usable_size(pointer);
    takers.free(pointer);
}

static void *our_mi_zalloc(size_t size_bytes) {
    return our_calloc(size_bytes, 1);
}

static void *our_aligned_malloc(size_t size_bytes, size_t alignment) {
    return our_memalign(alignment, size_bytes);
}

static void *our_aligned_new(size_t size_bytes, size_t alignment) {
    void *memory;
    while (!(memory = our_memalign(alignment, size_bytes)))
        if (!cxx_run_new_handler())
            cxx_throw_bad_alloc();
    return memory;
}

static void *our_new(size_t size_bytes) {
    void *memory = our_malloc(size_bytes);
    return memory ? memory : our_aligned_new(size_bytes, _Alignof(max_align_t));
}

/* Methods of tcmalloc's MallocExtension. */
static size_t our_get_allocated_size(void *extension, void *pointer) {
    return heap_is_foreign(pointer) ? originals.get_allocated_size(extension, pointer)
                                    : blocks_usable_size(pointer);
}

static size_t our_get_estimated_size(void *extension, size_t size_bytes) {
    (void)extension;
    return our_good_size(size_bytes);
}

static int our_get_ownership(void *extension, void *pointer) {
    enum { OWNED = 1 };
    return heap_is_foreign(pointer) ? originals.get_ownership(extension, pointer) : OWNED;
}

#define GET_ALLOCATED_SIZE "_ZN22TCMallocImplementation16GetAllocatedSizeEPKv"
#define GET_OWNERSHIP "_ZN22TCMallocImplementation12GetOwnershipEPKv"

bool allocator_extensions_are_in(const struct dynamic_section *library) {
    return dynamic_section_find(library, "mallocx") || dynamic_section_find(library, "tc_malloc") ||
           dynamic_section_find(library, "mi_malloc");
}

static void find_originals(const struct dynamic_section *library) {
#define FIND(name) dynamic_section_address(library, name)
#define FIND_OWN(name) own.name = FIND(#name);
#define FIND_ORIGINAL(name, ...) original_##name = FIND(#name);
    NEXT_ALLOCATOR_FUNCTIONS(FIND_OWN)
    OTHER_RESIZERS(FIND_ORIGINAL)
    OWNERSHIP_QUERIES(FIND_ORIGINAL)
    FIND_ORIGINAL(rallocx, )
    originals.dallocx = FIND("dallocx");
    originals.mallocx = FIND("mallocx");
    originals.xallocx = FIND("xallocx");
    originals.nallocx = FIND("nallocx");
    originals.mi_expand = FIND("mi_expand");
    originals.get_allocated_size = FIND(GET_ALLOCATED_SIZE);
    originals.get_ownership = FIND(GET_OWNERSHIP);
}

static const struct redirection making[] = {
    {"mallocx", our_mallocx},
    {"tc_malloc tc_malloc_skip_new_handler tc_new_nothrow tc_newarray_nothrow mi_malloc "
     "mi_malloc_small mi_new_nothrow",
     our_malloc},
    {"tc_calloc mi_calloc", our_calloc},
    {"mi_zalloc mi_zalloc_small", our_mi_zalloc},
    {"tc_memalign mi_memalign mi_aligned_alloc", our_memalign},
    {"tc_posix_memalign mi_posix_memalign", our_posix_memalign},
    {"tc_valloc mi_valloc", our_valloc},
    {"tc_pvalloc mi_pvalloc", our_pvalloc},
    {"tc_new_aligned_nothrow tc_newarray_aligned_nothrow mi_malloc_aligned mi_new_aligned_nothrow",
     our_aligned_malloc},
    {"tc_new tc_newarray mi_new", our_new},
    {"tc_new_aligned tc_newarray_aligned mi_new_aligned", our_aligned_new},
};

int allocator_extensions_redirect(const struct dynamic_section *library,
                                  const struct block_takers *library_takers,
                                  bool is_next_allocator) {
    takers = *library_takers;
    find_originals(library);
    const struct redirection taking[] = {
        {"dallocx", our_dallocx},
        {"sdallocx", our_sdallocx},
        {"tc_free tc_free_sized tc_free_aligned_sized tc_cfree "
         "tc_delete tc_delete_sized tc_delete_nothrow tc_delete_aligned tc_delete_sized_aligned "
         "tc_delete_aligned_nothrow tc_deletearray tc_deletearray_sized tc_deletearray_nothrow "
         "tc_deletearray_aligned tc_deletearray_sized_aligned tc_deletearray_aligned_nothrow "
         "mi_free mi_cfree mi_free_size mi_free_aligned mi_free_size_aligned vfree "
         "mi_free_small mi_free_small_nonnull mi_free_small_local mi_free_small_local_nonnull",
         takers.free},
        {"sallocx tc_malloc_size mi_usable_size mi_malloc_size mi_malloc_usable_size",
         takers.usable_size},
        {"tc_realloc", takers.realloc},
        {"mi_realloc", our_mi_realloc},
        {"mi_reallocarr reallocarr", our_reallocarr},
        {"mi_ufree", our_mi_ufree},
        {"rallocx", is_next_allocator ? (void *)our_rallocx : (void *)guarded_rallocx},
        {"xallocx", our_xallocx},
        {"mi_expand mi__expand", our_mi_expand},
        {"nallocx tc_nallocx", our_nallocx},
        {"mi_good_size mi_malloc_good_size malloc_good_size", our_good_size},
        {GET_ALLOCATED_SIZE, our_get_allocated_size},
        {"_ZN22TCMallocImplementation25GetEstimatedAllocatedSizeEm", our_get_estimated_size},
        {GET_OWNERSHIP, our_get_ownership},
#define LIST_GUARDED(name, ...) {#name, guarded_##name},
        OTHER_RESIZERS(LIST_GUARDED) OWNERSHIP_QUERIES(LIST_GUARDED)};
    int error = redirect_functions(library, taking, COUNT_OF(taking), REDIRECT_OTHERS_ONLY);
    if (!error && is_next_allocator)
        error = redirect_functions(library, making, COUNT_OF(making), REDIRECT_OTHERS_ONLY);
    return error;
}
