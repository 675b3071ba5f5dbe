#include "driver/linked_program.h"

#include "base/memory.h"
#include "driver/response_files.h"
#include "driver/translate.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <unistd.h>

struct program {
    const char *path;
    int fd;
    Elf *file;
};

static Elf_Data *find_section(const struct program *program, unsigned type, GElf_Shdr *header) {
    for (Elf_Scn *section = NULL; (section = elf_nextscn(program->file, section));)
        if (gelf_getshdr(section, header) && header->sh_type == type)
            return elf_getdata(section, NULL);
    return NULL;
}

static bool has_interpreter(const struct program *program) {
    GElf_Phdr header;
    for (int index = 0; gelf_getphdr(program->file, index, &header); index++)
        if (header.p_type == PT_INTERP)
            return true;
    return false;
}

/* With a text, the entry's own must start with it. */
static bool has_dynamic_entry(const struct program *program, Elf64_Sxword tag, const char *text) {
    GElf_Shdr header = {0};
    Elf_Data *entries = find_section(program, SHT_DYNAMIC, &header);
    GElf_Dyn entry;
    for (int index = 0; gelf_getdyn(entries, index, &entry); index++) {
        if (entry.d_tag != tag)
            continue;
        const char *own = text ? elf_strptr(program->file, header.sh_link, entry.d_un.d_val) : NULL;
        if (!text || (own && starts_with(own, text)))
            return true;
    }
    return false;
}

/* STB_LOCAL if the program does not export the symbol. */
static int binding_of(const struct program *program, const char *name) {
    GElf_Shdr header = {0};
    Elf_Data *symbols = find_section(program, SHT_DYNSYM, &header);
    GElf_Sym symbol;
    for (int index = 0; gelf_getsym(symbols, index, &symbol); index++) {
        const char *own = elf_strptr(program->file, header.sh_link, symbol.st_name);
        if (symbol.st_shndx != SHN_UNDEF && own && !strcmp(own, name))
            return GELF_ST_BIND(symbol.st_info);
    }
    return STB_LOCAL;
}

/* A script that names versions gives one to our symbols too. Libraries ask for libc's versions, and
 * accept only those or none. */
static void remove_versions(const struct program *program, const char *exports_path) {
    GElf_Shdr symbols_header = {0}, versions_header = {0};
    Elf_Data *symbols = find_section(program, SHT_DYNSYM, &symbols_header);
    if (!find_section(program, SHT_GNU_versym, &versions_header))
        return;
    char *exports = read_text_file(exports_path);
    int fd = exports ? open(program->path, O_WRONLY | O_CLOEXEC) : -1;
    bool succeeds = fd >= 0;
    GElf_Sym symbol;
    for (int index = 0; succeeds && gelf_getsym(symbols, index, &symbol); index++) {
        const char *name = elf_strptr(program->file, symbols_header.sh_link, symbol.st_name);
        if (symbol.st_shndx == SHN_UNDEF || !name)
            continue;
        char *line = format_text(" %s;", name);
        const GElf_Versym none = VER_NDX_GLOBAL;
        if (strstr(exports, line))
            succeeds = pwrite(fd, &none, sizeof none,
                              (off_t)(versions_header.sh_offset + (size_t)index * sizeof none)) > 0;
        free(line);
    }
    if (!succeeds)
        fail("cannot take the version off our symbols in %s: %s", program->path, strerror(errno));
    close(fd);
    free(exports);
}

static const char *find_fault(const struct program *program, const struct request *request) {
    if (!has_interpreter(program) || !has_dynamic_entry(program, DT_NEEDED, "libc.so.6"))
        return "it does not load the shared libc, in front of which our allocator has to stand; "
               "link libc dynamically";
    if (!has_dynamic_entry(program, DT_PREINIT_ARRAY, NULL))
        return "the linker left out .preinit_array, through which our allocator starts; use "
               "another linker, or keep that section in the linker script";
    if (has_dynamic_entry(program, DT_NEEDED, "libmimalloc.so.2") &&
        has_dynamic_entry(program, DT_NEEDED, "libmimalloc.so.3"))
        return "it would load both mimalloc 2 and mimalloc 3; leave its own out";
    int binding = binding_of(program, "malloc");
    /* A program's own malloc may be hidden, but it will hardly have both. */
    if (binding == STB_LOCAL && binding_of(program, "pvalloc") == STB_LOCAL)
        return format_text("it does not export malloc; let it export the symbols in %s",
                           exports_file(request));
    if (binding == STB_GLOBAL && request->other_allocator.text &&
        !has_dynamic_entry(program, DT_NEEDED, "libjemalloc") &&
        !has_dynamic_entry(program, DT_NEEDED, "libtcmalloc"))
        return format_text("%s brings a malloc that replaces ours; link the shared library in its "
                           "place, or leave it out",
                           request->other_allocator.text);
    if (binding == STB_GLOBAL && request->layout_flag)
        warn_user("%s defines its own malloc; only the blocks that it takes from libc's are placed",
                  program->path);
    return NULL;
}

void linked_program_check(const char *path, const struct request *request) {
    elf_version(EV_CURRENT);
    struct program program = {path, open(path, O_RDONLY | O_CLOEXEC), NULL};
    if (program.fd < 0)
        fail("cannot read %s: %s", path, strerror(errno));
    program.file = elf_begin(program.fd, ELF_C_READ_MMAP, NULL);
    size_t section_count = 0;
    if (elf_getshdrnum(program.file, &section_count) == 0 && section_count > 0) {
        const char *fault = find_fault(&program, request);
        if (fault) {
            unlink(path);
            fail("cannot link %s with %s: %s", path,
                 request->layout_flag ? "the layout library" : "the runtime", fault);
        }
        if (request->version_script.text)
            remove_versions(&program, exports_file(request));
    }
    elf_end(program.file);
    close(program.fd);
}
