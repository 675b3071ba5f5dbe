/* Reads a loaded module's symbols and relocations straight from memory. Unlike dlsym, this takes no
 * lock, leaves nothing in dlerror, and calls no function that a program could have wrapped. */
#ifndef MEMPROF_BASE_DYNAMIC_SECTION_H
#define MEMPROF_BASE_DYNAMIC_SECTION_H

#include "base/compiler.h"

#include <link.h>

struct relocations {
    const ElfW(Rela) * first;
    size_t count;
};

struct dynamic_section {
    uintptr_t bias;
    const ElfW(Sym) * symbols;
    const char *names;
    const uint32_t *gnu_hash;
    const uint32_t *old_hash;
    const ElfW(Half) * versions;
    const struct r_debug *loader; /* only in an executable */
    struct relocations data;  /* without those that only add the bias, if they are listed first */
    struct relocations calls; /* these may not have been applied yet */
};

struct dynamic_section dynamic_section_read(uintptr_t bias, const ElfW(Dyn) * entries);
struct dynamic_section dynamic_section_of(const struct dl_phdr_info *module);

/* A name ends at a space or at the end of its string. */

/* The module's own definition, or NULL. Of several versions, this is the default one if any is. */
const ElfW(Sym) * dynamic_section_find(const struct dynamic_section *section, const char *name);

/* The same as an address. For an ifunc, that is the resolver's. */
void *dynamic_section_address(const struct dynamic_section *section, const char *name);

/* Whether the relocation refers to a symbol of this name. */
bool dynamic_section_is_for(const struct dynamic_section *section, const ElfW(Rela) * relocation,
                            const char *name);

/* That of libc.so.6. Call it first at start-up, while no library can be unloaded. */
const struct dynamic_section *dynamic_section_of_glibc(void);

/* Lets that work before the caller has been relocated. Returns false if it cannot. */
bool dynamic_section_find_glibc_early(void);

#endif
