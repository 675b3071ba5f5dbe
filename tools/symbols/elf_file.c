#include "symbols/elf_file.h"

#include "base/memory.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

char *build_id_in_hexadecimal(const void *bytes, size_t size_bytes) {
    char *text = zeroed_array(2 * MAX_BUILD_ID_BYTES + 1, 1);
    for (size_t index = 0; index < size_bytes && index < MAX_BUILD_ID_BYTES; index++)
        snprintf(text + 2 * index, 3, "%02x", ((const unsigned char *)bytes)[index]);
    return text;
}

struct elf_file *elf_file_open(const char *path, const char **problem) {
    /* A profile can name any path, and opening a device or a pipe could block or do harm. */
    struct stat status;
    *problem = stat(path, &status) != 0 ? strerror(errno) : "it is not an ELF file";
    if (access(path, F_OK) != 0 || !S_ISREG(status.st_mode))
        return NULL;
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        *problem = strerror(errno);
        return NULL;
    }
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_READ_MMAP_PRIVATE, NULL);
    if (!elf || elf_kind(elf) != ELF_K_ELF) {
        elf_end(elf);
        close(fd);
        return NULL;
    }
    const void *id = NULL;
    ssize_t id_bytes = dwelf_elf_gnu_build_id(elf, &id);
    struct elf_file *file = zeroed_array(1, sizeof *file);
    *file = (struct elf_file){format_text("%s", path), fd, elf,
                              build_id_in_hexadecimal(id, id_bytes > 0 ? (size_t)id_bytes : 0)};
    return file;
}

void elf_file_close(struct elf_file *file) {
    if (!file)
        return;
    elf_end(file->elf);
    close(file->fd);
    free(file->path);
    free(file->build_id);
    free(file);
}

Elf_Scn *elf_file_section(const struct elf_file *file, uint32_t type, const char *name) {
    size_t names;
    if (!file || elf_getshdrstrndx(file->elf, &names) != 0)
        return NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || header.sh_type != type)
            continue;
        const char *found = elf_strptr(file->elf, names, header.sh_name);
        if (!name || (found && !strcmp(found, name)))
            return section;
    }
    return NULL;
}

enum symbol_use elf_file_dynamic_symbol(const struct elf_file *file, const char *name) {
    Elf_Scn *section = elf_file_section(file, SHT_DYNSYM, NULL);
    Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;
    GElf_Shdr header;
    GElf_Sym symbol;
    if (!data || !gelf_getshdr(section, &header))
        return SYMBOL_ABSENT;
    for (int index = 0; gelf_getsym(data, index, &symbol); index++) {
        const char *found = elf_strptr(file->elf, header.sh_link, symbol.st_name);
        if (found && !strcmp(found, name))
            return symbol.st_shndx == SHN_UNDEF ? SYMBOL_NEEDED : SYMBOL_DEFINED;
    }
    return SYMBOL_ABSENT;
}

bool elf_file_is_instrumented(const struct elf_file *file) {
    return elf_file_dynamic_symbol(file, "__memprof_register_module_v1") != SYMBOL_ABSENT ||
           elf_file_dynamic_symbol(file, "__memprof_init") != SYMBOL_ABSENT;
}

bool elf_file_has_segment(const struct elf_file *file, uint32_t type) {
    GElf_Phdr header;
    for (int number = 0; gelf_getphdr(file->elf, number, &header); number++)
        if (header.p_type == type)
            return true;
    return false;
}

bool elf_file_has_dwarf(const struct elf_file *file) {
    return elf_file_section(file, SHT_PROGBITS, ".debug_info") ||
           elf_file_section(file, SHT_PROGBITS, ".zdebug_info");
}

bool elf_file_code_start(const struct elf_file *file, size_t index, uint64_t *address) {
    GElf_Phdr header;
    for (int number = 0; gelf_getphdr(file->elf, number, &header); number++) {
        if (header.p_type == PT_LOAD && (header.p_flags & PF_X) && index-- == 0) {
            *address = header.p_vaddr;
            return true;
        }
    }
    return false;
}
