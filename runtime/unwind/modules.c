#include "unwind/modules.h"

#include "base/id_table.h"
#include "base/libc.h"
#include "base/mappings.h"
#include "base/pages.h"

#include <sys/auxv.h>

struct word_map modules_by_link_map;
static struct id_table modules = {.element_bytes = sizeof(struct module)};
static _Atomic uint32_t count;
static struct piece_pool paths;

static void read_build_id(struct module *module, const char *notes, const ElfW(Phdr) * header) {
    size_t alignment = header->p_align == 8 ? 8 : 4;
    for (size_t offset = 0; offset + sizeof(ElfW(Nhdr)) <= header->p_memsz;) {
        const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)(notes + offset);
        size_t content = align_up(offset + sizeof *note + note->n_namesz, alignment);
        if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof "GNU" &&
            content + note->n_descsz <= header->p_memsz &&
            !glibc.memcmp(note + 1, "GNU", sizeof "GNU")) {
            module->build_id_bytes = (uint32_t)min_u64(note->n_descsz, sizeof module->build_id);
            module->build_id_file_offset = header->p_offset + content;
            glibc.memcpy(module->build_id, notes + content, module->build_id_bytes);
        }
        offset = align_up(content + note->n_descsz, alignment);
    }
}

static void read_program_headers(struct module *module, const ElfW(Phdr) * headers, size_t number) {
    for (const ElfW(Phdr) *header = headers; header < headers + number; header++) {
        if (header->p_type == PT_NOTE)
            read_build_id(module, (const char *)(module->bias + header->p_vaddr), header);
        if (header->p_type != PT_LOAD || !(header->p_flags & PF_X))
            continue;
        /* Any further segments become part of the last. */
        if (module->segment_count < MODULE_MAX_SEGMENTS)
            module->segments[module->segment_count++].start = header->p_vaddr;
        module->segments[module->segment_count - 1].end = header->p_vaddr + header->p_memsz;
    }
}

static void read_headers(struct module *module, const struct dl_find_object *object) {
    const ElfW(Ehdr) *file = object->dlfo_map_start;
    if (!*object->dlfo_link_map->l_name)
        read_program_headers(module, (const ElfW(Phdr) *)getauxval(AT_PHDR), getauxval(AT_PHNUM));
    else if (!glibc.memcmp(file->e_ident, ELFMAG, SELFMAG) &&
             file->e_phoff + file->e_phnum * sizeof(ElfW(Phdr)) <= page_bytes())
        read_program_headers(module, (const ElfW(Phdr) *)((const char *)file + file->e_phoff),
                             file->e_phnum);
    if (module->segment_count == 0)
        module->segments[module->segment_count++] =
            (struct address_range){(uintptr_t)object->dlfo_map_start - module->bias,
                                   (uintptr_t)object->dlfo_map_end - module->bias};
}

/* The loader has no name for the main program, and keeps any other as it was given: perhaps
 * relative, or by way of a descriptor. */
static const char *find_path(const struct module *module, const char *loader_name) {
    static char path[PATH_MAX];
    bool is_lasting = loader_name[0] == '/' && glibc.strncmp(loader_name, "/proc/", 6) &&
                      glibc.strncmp(loader_name, "/dev/fd/", 8);
    if (is_lasting || (module->bias && module->bias == getauxval(AT_SYSINFO_EHDR)))
        return loader_name;
    if (mappings_find_path(module->bias + module->segments[0].start, path))
        return path;
    return loader_name[0] ? loader_name : (const char *)getauxval(AT_EXECFN);
}

static struct module *find_same_file(const struct module *wanted) {
    for (uint32_t id = 1; id <= count; id++) {
        struct module *module = id_table_find(&modules, id);
        if (!glibc.memcmp(module->build_id, wanted->build_id, sizeof module->build_id) &&
            !glibc.memcmp(module->segments, wanted->segments, sizeof module->segments) &&
            !glibc.strcmp(module->path, wanted->path))
            return module;
    }
    return NULL;
}

static struct module *add(const struct module *found) {
    struct module *module = count < MODULE_MAX_ID ? id_table_make(&modules, count + 1) : NULL;
    char *path = module ? piece_pool_take(&paths, glibc.strlen(found->path) + 1) : NULL;
    if (!path)
        return NULL;
    *module = *found;
    module->id = count + 1;
    module->path = glibc.strcpy(path, found->path);
    STORE_RELEASE(&count, module->id);
    return module;
}

const struct module *modules_note(const struct dl_find_object *object) {
    const struct link_map *link_map = object->dlfo_link_map;
    struct module *module =
        (struct module *)word_map_get(&modules_by_link_map, (uintptr_t)link_map);
    if (module)
        return module;

    struct module found = {.bias = link_map->l_addr};
    read_headers(&found, object);
    found.path = find_path(&found, link_map->l_name);
    module = find_same_file(&found);
    if (!module)
        module = add(&found);
    if (!module || !word_map_put(&modules_by_link_map, (uintptr_t)link_map, (uintptr_t)module))
        return NULL;
    if (module->load_count++ == 0)
        module->bias = found.bias;
    return module;
}

struct address_range modules_note_unload(const struct link_map *link_map) {
    uintptr_t key = (uintptr_t)link_map;
    struct module *module = (struct module *)word_map_get(&modules_by_link_map, key);
    if (!module)
        return (struct address_range){0};
    word_map_forget_range(&modules_by_link_map, key, key + 1);
    module->load_count--;
    struct address_range code = module_code_range(module);
    return (struct address_range){link_map->l_addr + code.start, link_map->l_addr + code.end};
}

uint32_t modules_count(void) {
    return LOAD_ACQUIRE(&count);
}

const struct module *modules_get(uint32_t id) {
    return id_table_find(&modules, id);
}

struct address_range module_code_range(const struct module *module) {
    return (struct address_range){module->segments[0].start,
                                  module->segments[module->segment_count - 1].end};
}
