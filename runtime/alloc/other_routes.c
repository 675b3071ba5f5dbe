#include "alloc/other_routes.h"

#include "alloc/allocator_extensions.h"
#include "alloc/malloc_family.h"
#include "alloc/new_forms.h"
#include "base/messages.h"
#include "base/next_allocator.h"
#include "heap/heap.h"

/* These pass any block but ours on to the library that they guard. */
#define DEFINE_GUARDS(owner)                                                                       \
    static struct block_takers owner##_originals;                                                  \
    static void owner##_free(void *pointer) {                                                      \
        (heap_is_foreign(pointer) ? owner##_originals.free : our_free)(pointer);                   \
    }                                                                                              \
    static void *owner##_realloc(void *pointer, size_t size_bytes) {                               \
        return (heap_is_foreign(pointer) ? owner##_originals.realloc : our_realloc)(pointer,       \
                                                                                    size_bytes);   \
    }                                                                                              \
    static size_t owner##_usable_size(void *pointer) {                                             \
        return (heap_is_foreign(pointer) ? owner##_originals.usable_size                           \
                                         : our_malloc_usable_size)(pointer);                       \
    }                                                                                              \
    static const struct block_takers owner##_guards = {owner##_free, owner##_realloc,              \
                                                       owner##_usable_size};

DEFINE_GUARDS(in_glibc)
DEFINE_GUARDS(in_library)

static const struct block_takers ours = {our_free, our_realloc, our_malloc_usable_size};

/* A library's own calls by these names have always come to us. */
static int redirect_standard_names(const struct dynamic_section *library,
                                   const struct block_takers *takers) {
    const struct redirection taking[] = {
        {"free __libc_free cfree __libc_cfree free_sized free_aligned_sized " DELETE_SYMBOLS,
         takers->free},
        {"realloc __libc_realloc", takers->realloc},
        {"malloc_usable_size malloc_size", takers->usable_size},
        /* The rest only for the next allocator. */
        {"malloc __libc_malloc", our_malloc},
        {"calloc __libc_calloc", our_calloc},
        {"memalign __libc_memalign", our_memalign},
        {"aligned_alloc", our_aligned_alloc},
        {"posix_memalign __posix_memalign", our_posix_memalign},
        {"valloc __libc_valloc", our_valloc},
        {"pvalloc __libc_pvalloc", our_pvalloc},
    };
    return redirect_functions(library, taking, takers == &ours ? COUNT_OF(taking) : 3,
                              REDIRECT_OWN_CALLS_TOO);
}

static const struct block_takers *choose_takers(const struct dynamic_section *library,
                                                const struct block_takers *guards,
                                                struct block_takers *originals) {
    *originals = (struct block_takers){dynamic_section_address(library, "free"),
                                       dynamic_section_address(library, "realloc"),
                                       dynamic_section_address(library, "malloc_usable_size")};
    return next_allocator_is_all_from(library) ? &ours : guards;
}

static void warn_of(int error, const char *library_name) {
    if (error)
        message("cannot redirect the allocation functions in %s: %s; the program will crash if it "
                "hands them a block from malloc",
                library_name, error_text(error));
}

void other_routes_start(void) {
    const struct dynamic_section *glibc_section = dynamic_section_of_glibc();
    warn_of(redirect_standard_names(
                glibc_section, choose_takers(glibc_section, &in_glibc_guards, &in_glibc_originals)),
            "libc");
    for (const struct link_map *map = _r_debug.r_map->l_next; map; map = map->l_next) {
        struct dynamic_section library = dynamic_section_read(map->l_addr, map->l_ld);
        if (!dynamic_section_find(&library, "malloc") || !allocator_extensions_are_in(&library))
            continue;
        const struct block_takers *takers =
            choose_takers(&library, &in_library_guards, &in_library_originals);
        int error = allocator_extensions_redirect(&library, takers, takers == &ours);
        warn_of(error ? error : redirect_standard_names(&library, takers), map->l_name);
        return;
    }
}
