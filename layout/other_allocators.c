#include "other_allocators.h"

#include "alloc/new_forms.h"
#include "base/redirect.h"
#include "functions.h"

#include <arch.h>

/* A function may stand in for one that has further parameters, which it ignores. */
#define ROW(name, function) {name, (void *)our_##function}
#define MALLOC_ROWS(prefix)                                                                        \
    ROW(prefix "malloc", malloc), ROW(prefix "calloc", calloc), ROW(prefix "realloc", realloc),    \
        ROW(prefix "memalign", memalign), ROW(prefix "posix_memalign", posix_memalign),            \
        ROW(prefix "valloc", valloc), ROW(prefix "pvalloc", pvalloc), ROW(prefix "free", free),    \
        ROW(prefix "cfree", free), ROW(prefix "free_sized", free),                                 \
        ROW(prefix "free_aligned_sized", free)
#define NEW_ROWS(base, aligned, nothrow)                                                           \
    ROW(base, new), ROW(base nothrow, new_nothrow), ROW(base aligned, new_aligned),                \
        ROW(base aligned nothrow, new_aligned_nothrow)
#define DELETE_ROWS(base, sized, aligned, nothrow)                                                 \
    ROW(base, free), ROW(base sized, free), ROW(base nothrow, free), ROW(base aligned, free),      \
        ROW(base sized aligned, free), ROW(base aligned nothrow, free)
#define MANGLED_ALIGNED "St11align_val_t"
#define MANGLED_NOTHROW "RKSt9nothrow_t"

static const struct redirection functions[] = {
    MALLOC_ROWS(""),
    MALLOC_ROWS("__libc_"),
    ROW("__posix_memalign", posix_memalign),
    ROW("aligned_alloc", aligned_alloc),
    ROW("malloc_usable_size", malloc_usable_size),
    ROW("malloc_size", malloc_usable_size),
    NEW_ROWS("_Znwm", MANGLED_ALIGNED, MANGLED_NOTHROW),
    NEW_ROWS("_Znam", MANGLED_ALIGNED, MANGLED_NOTHROW),
    ROW(DELETE_SYMBOLS, free),

    ROW("mallocx", mallocx),
    ROW("rallocx", rallocx),
    ROW("nallocx", nallocx),
    ROW("sallocx", malloc_usable_size),
    ROW("xallocx", malloc_usable_size), /* which tells the caller that the size has not changed */
    ROW("dallocx", free),
    ROW("sdallocx", free),
};

/* tcmalloc's own calls of these must still reach it: it repeats one until it has started. */
static const struct redirection tcmalloc_functions[] = {
    MALLOC_ROWS("tc_"),
    ROW("tc_malloc_skip_new_handler", malloc),
    ROW("tc_nallocx", nallocx),
    ROW("tc_malloc_size", malloc_usable_size),
    ROW("MallocExtension_GetAllocatedSize", malloc_usable_size),
    NEW_ROWS("tc_new", "_aligned", "_nothrow"),
    NEW_ROWS("tc_newarray", "_aligned", "_nothrow"),
    DELETE_ROWS("tc_delete", "_sized", "_aligned", "_nothrow"),
    DELETE_ROWS("tc_deletearray", "_sized", "_aligned", "_nothrow"),
};

static bool is_glibc(const struct dynamic_section *section) {
    return section->symbols == dynamic_section_of_glibc()->symbols;
}

static bool is_mimalloc(const struct dynamic_section *section) {
    return dynamic_section_find(section, "mi_process_init");
}

void other_allocators_redirect(void) {
    for (const struct link_map *map = _r_debug.r_map->l_next; map; map = map->l_next) {
        struct dynamic_section section = dynamic_section_read(map->l_addr, map->l_ld);
        if (!is_glibc(&section) && !is_mimalloc(&section) &&
            !dynamic_section_find(&section, "mallocx") &&
            !dynamic_section_find(&section, "tc_malloc"))
            continue;
        /* A sandbox may forbid this. All but the rare ways to an allocator lead to us anyway. */
        redirect_functions(&section, functions, COUNT_OF(functions), REDIRECT_OWN_CALLS_TOO);
        redirect_functions(&section, tcmalloc_functions, COUNT_OF(tcmalloc_functions),
                           REDIRECT_OTHERS_ONLY);
    }
}

static void bind_to_glibc(const struct dl_phdr_info *module, const struct dynamic_section *section,
                          struct relocations relocations) {
    const struct dynamic_section *glibc = dynamic_section_of_glibc();
    for (size_t index = 0; index < relocations.count; index++) {
        const ElfW(Rela) *relocation = &relocations.first[index];
        const ElfW(Sym) *wanted = &section->symbols[ELF64_R_SYM(relocation->r_info)];
        if (!arch_is_import_relocation(ELF64_R_TYPE(relocation->r_info)) ||
            wanted->st_shndx != SHN_UNDEF)
            continue;
        const ElfW(Sym) *found = dynamic_section_find(glibc, section->names + wanted->st_name);
        if (!found || ELF64_ST_TYPE(found->st_info) != STT_FUNC)
            continue;
        uintptr_t slot = section->bias + relocation->r_offset;
        const void *function = (const void *)(glibc->bias + found->st_value);
        if (*(const void **)slot != function)
            redirect_slot(module, slot, function);
    }
}

static int bypass_in_module(struct dl_phdr_info *module, size_t size, void *unused) {
    (void)size, (void)unused;
    struct dynamic_section section = dynamic_section_of(module);
    if (*module->dlpi_name && is_mimalloc(&section)) {
        bind_to_glibc(module, &section, section.data);
        bind_to_glibc(module, &section, section.calls);
    }
    return 0;
}

void mimalloc_bypass_wrappers(void) {
    dl_iterate_phdr(bypass_in_module, NULL);
}

bool mimalloc_is_before_libc(void) {
    for (const struct link_map *map = _r_debug.r_map; map; map = map->l_next) {
        struct dynamic_section section = dynamic_section_read(map->l_addr, map->l_ld);
        if (is_glibc(&section) || is_mimalloc(&section))
            return !is_glibc(&section);
    }
    return false;
}
