#include "base/dynamic_section.h"

#include "base/system.h"

enum { HIDDEN_VERSION = 0x8000 };

struct dynamic_section dynamic_section_read(uintptr_t bias, const ElfW(Dyn) * entries) {
    struct dynamic_section section = {.bias = bias};
    size_t relative_count = 0;
    for (const ElfW(Dyn) *entry = entries; entry && entry->d_tag != DT_NULL; entry++) {
        /* The loader adds the bias to addresses, unless the section is read-only. */
        size_t value = entry->d_un.d_val;
        const void *address = (const void *)(value + (value < bias ? bias : 0));
        if (entry->d_tag == DT_SYMTAB)
            section.symbols = address;
        else if (entry->d_tag == DT_STRTAB)
            section.names = address;
        else if (entry->d_tag == DT_GNU_HASH)
            section.gnu_hash = address;
        else if (entry->d_tag == DT_HASH)
            section.old_hash = address;
        else if (entry->d_tag == DT_VERSYM)
            section.versions = address;
        else if (entry->d_tag == DT_DEBUG)
            section.loader = (const struct r_debug *)value;
        else if (entry->d_tag == DT_RELA)
            section.data.first = address;
        else if (entry->d_tag == DT_JMPREL)
            section.calls.first = address;
        else if (entry->d_tag == DT_RELASZ)
            section.data.count = value / sizeof(ElfW(Rela));
        else if (entry->d_tag == DT_PLTRELSZ)
            section.calls.count = value / sizeof(ElfW(Rela));
        else if (entry->d_tag == DT_RELACOUNT)
            relative_count = value;
    }
    if (relative_count > 0 && relative_count <= section.data.count) {
        section.data.first += relative_count;
        section.data.count -= relative_count;
    }
    return section;
}

struct dynamic_section dynamic_section_of(const struct dl_phdr_info *module) {
    const ElfW(Dyn) *entries = NULL;
    for (size_t index = 0; index < module->dlpi_phnum; index++)
        if (module->dlpi_phdr[index].p_type == PT_DYNAMIC)
            entries = (const ElfW(Dyn) *)(module->dlpi_addr + module->dlpi_phdr[index].p_vaddr);
    return dynamic_section_read(module->dlpi_addr, entries);
}

static bool has_name(const struct dynamic_section *section, size_t index, const char *name) {
    const char *own = section->names + section->symbols[index].st_name;
    for (; *own && *own == *name; own++, name++) {
    }
    return !*own && (!*name || *name == ' ');
}

bool dynamic_section_is_for(const struct dynamic_section *section, const ElfW(Rela) * relocation,
                            const char *name) {
    return has_name(section, ELF64_R_SYM(relocation->r_info), name);
}

static void consider(const struct dynamic_section *section, uint32_t index, const char *name,
                     const ElfW(Sym) * *best) {
    bool is_default = !section->versions || !(section->versions[index] & HIDDEN_VERSION);
    if (section->symbols[index].st_shndx != SHN_UNDEF && (is_default || !*best) &&
        has_name(section, index, name))
        *best = &section->symbols[index];
}

/* A header, a Bloom filter, the first symbol of each bucket, and then each symbol's hash, whose
 * lowest bit marks the last of a bucket. */
static const ElfW(Sym) * find_by_gnu_hash(const struct dynamic_section *section, const char *name) {
    uint32_t hash = 5381;
    for (const char *letter = name; *letter && *letter != ' '; letter++)
        hash = hash * 33 + (unsigned char)*letter;
    uint32_t bucket_count = section->gnu_hash[0];
    uint32_t first_hashed = section->gnu_hash[1];
    const uint32_t *buckets = section->gnu_hash + 4 + 2 * (size_t)section->gnu_hash[2];
    const ElfW(Sym) *best = NULL;
    for (uint32_t index = bucket_count ? buckets[hash % bucket_count] : 0; index;) {
        uint32_t listed = buckets[bucket_count + index - first_hashed];
        if ((listed | 1) == (hash | 1))
            consider(section, index, name, &best);
        index = listed & 1 ? 0 : index + 1;
    }
    return best;
}

const ElfW(Sym) * dynamic_section_find(const struct dynamic_section *section, const char *name) {
    if (!section->symbols || !section->names)
        return NULL;
    if (section->gnu_hash)
        return find_by_gnu_hash(section, name);
    /* The older table is rare enough to serve only for its count of symbols. */
    const ElfW(Sym) *best = NULL;
    for (uint32_t index = 1; section->old_hash && index < section->old_hash[1]; index++)
        consider(section, index, name, &best);
    return best;
}

void *dynamic_section_address(const struct dynamic_section *section, const char *name) {
    const ElfW(Sym) *symbol = dynamic_section_find(section, name);
    return symbol ? (void *)(section->bias + symbol->st_value) : NULL;
}

static struct dynamic_section glibc_section;

static void find_glibc_in(const struct r_debug *loader) {
    for (const struct link_map *map = loader->r_map; map && !glibc_section.symbols;
         map = map->l_next) {
        struct dynamic_section section = dynamic_section_read(map->l_addr, map->l_ld);
        if (dynamic_section_find(&section, "__libc_early_init")) /* which the loader calls */
            glibc_section = section;
    }
}

const struct dynamic_section *dynamic_section_of_glibc(void) {
    if (!glibc_section.symbols)
        find_glibc_in(&_r_debug);
    return &glibc_section;
}

/* The kernel says where the executable's headers are, and the loader has left its list there. */
bool dynamic_section_find_glibc_early(void) {
    int fd = system_open("/proc/self/auxv", O_RDONLY, 0);
    struct dl_phdr_info program = {0};
    uintptr_t pair[2] = {0};
    while (SYSTEM_CALL(read, fd, pair, sizeof pair) > 0) {
        if (pair[0] == AT_PHDR)
            program.dlpi_phdr = (const ElfW(Phdr) *)pair[1];
        if (pair[0] == AT_PHNUM)
            program.dlpi_phnum = (ElfW(Half))pair[1];
    }
    system_close(fd);
    if (!program.dlpi_phdr || program.dlpi_phdr->p_type != PT_PHDR)
        return false;
    program.dlpi_addr = (uintptr_t)program.dlpi_phdr - program.dlpi_phdr->p_vaddr;
    const struct r_debug *loader = dynamic_section_of(&program).loader;
    if (loader)
        find_glibc_in(loader);
    return glibc_section.symbols;
}
