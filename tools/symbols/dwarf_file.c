#include "symbols/dwarf_file.h"

#include "base/words.h"

#include <endian.h>
#include <gelf.h>
#include <stdlib.h>

enum { ELF_COMPRESSION_ZSTD = 2, NAME_BYTES = 24 }; /* glibc 2.36 has no ELFCOMPRESS_ZSTD */

/* This is also the table of names in an assembled image. */
static const char section_names[SECTION_COUNT][NAME_BYTES] = {
    [SECTION_INFO] = ".debug_info",
    [SECTION_TYPES] = ".debug_types",
    [SECTION_ABBREV] = ".debug_abbrev",
    [SECTION_LINE] = ".debug_line",
    [SECTION_LINE_STR] = ".debug_line_str",
    [SECTION_STR] = ".debug_str",
    [SECTION_STR_OFFSETS] = ".debug_str_offsets",
    [SECTION_ADDR] = ".debug_addr",
    [SECTION_RANGES] = ".debug_ranges",
    [SECTION_RNGLISTS] = ".debug_rnglists",
    [SECTION_SUP] = ".debug_sup",
    [SECTION_CU_INDEX] = ".debug_cu_index",
    [SECTION_TU_INDEX] = ".debug_tu_index",
};

struct image_header {
    Elf64_Ehdr file;
    Elf64_Shdr null_section, names_section, sections[SECTION_COUNT];
    char empty_name[8];
    char names[SECTION_COUNT][NAME_BYTES];
};

void section_pieces_add(section_pieces *pieces, enum dwarf_section section, struct bytes contents) {
    if (contents.size_bytes > 0)
        PUSH(*pieces, {section, {contents, COMPRESSION_NONE, contents.size_bytes}});
}

/* Returns SECTION_COUNT for a section that is not needed. `name` starts at "debug_". */
static enum dwarf_section section_named(const char *name, enum dwarf_role role) {
    for (enum dwarf_section section = 0; section < SECTION_COUNT; section++) {
        const char *wanted = section_names[section] + 1;
        bool is_index = section >= SECTION_CU_INDEX;
        if (starts_with(name, wanted) && (!is_index || role == DWARF_PACKAGE) &&
            !strcmp(name + strlen(wanted), role == DWARF_WHOLE || is_index ? "" : ".dwo"))
            return section;
    }
    return SECTION_COUNT;
}

static struct packed_bytes read_contents(Elf_Scn *section, const GElf_Shdr *header, bool is_zdebug,
                                         const char **problem) {
    struct bytes bytes = elf_section_bytes(section);
    struct packed_bytes packed = {bytes, COMPRESSION_NONE, bytes.size_bytes};
    struct cursor cursor = {bytes.start, bytes.size_bytes, problem};
    if (!cursor_require(&cursor, bytes.start, "a section reaches past its end"))
        return packed;
    if (header->sh_flags & SHF_COMPRESSED) {
        Elf64_Chdr compression;
        cursor_read(&cursor, sizeof compression, &compression, sizeof compression);
        bool is_zlib = compression.ch_type == ELFCOMPRESS_ZLIB;
        cursor_require(&cursor, is_zlib || compression.ch_type == ELF_COMPRESSION_ZSTD,
                       "it uses an unknown compression, neither zlib nor zstd");
        packed.compression = is_zlib ? COMPRESSION_ZLIB : COMPRESSION_ZSTD;
        packed.unpacked_bytes = compression.ch_size;
    } else if (is_zdebug && bytes.size_bytes >= 4 && !memcmp(bytes.start, "ZLIB", 4)) {
        cursor_take(&cursor, 1, 4);
        packed.compression = COMPRESSION_ZLIB;
        packed.unpacked_bytes = be64toh(cursor_word(&cursor));
    }
    packed.bytes = (struct bytes){cursor.next, cursor.left_bytes};
    return packed;
}

/* Returns whether the sections can be read where they are. */
static bool find_pieces(const struct elf_file *file, enum dwarf_role role, section_pieces *pieces,
                        const char **problem) {
    size_t room_bytes = unpacking_limit_bytes(elf_file_bytes(file).size_bytes);
    bool is_plain = true, is_seen[SECTION_COUNT] = {0};
    for (Elf_Scn *section = NULL; !*problem && (section = elf_nextscn(file->elf, section));) {
        GElf_Shdr header;
        const char *name = elf_file_section_name(file, section, &header);
        bool is_zdebug = starts_with(name, ".zdebug_");
        if ((!is_zdebug && !starts_with(name, ".debug_")) || header.sh_type == SHT_NOBITS ||
            header.sh_size == 0)
            continue;
        is_plain &= !is_zdebug && !(header.sh_flags & (SHF_COMPRESSED | SHF_GROUP));
        enum dwarf_section kind = section_named(name + 1 + is_zdebug, role);
        if (kind == SECTION_COUNT)
            continue;
        is_plain &= !is_seen[kind]; /* gcc gives each type unit a section of its own */
        is_seen[kind] = true;
        struct packed_bytes contents = read_contents(section, &header, is_zdebug, problem);
        if (!*problem && __builtin_sub_overflow(room_bytes, contents.unpacked_bytes, &room_bytes))
            *problem = UNPACKING_LIMIT_PROBLEM;
        PUSH(*pieces, {kind, contents});
    }
    if (role == DWARF_WHOLE && !is_seen[SECTION_INFO] && !is_seen[SECTION_LINE]) {
        /* dwz's shared file may hold only strings, which libdw does not take for DWARF. */
        section_pieces_add(pieces, SECTION_LINE, (struct bytes){(const unsigned char *)"", 1});
        return false;
    }
    return is_plain;
}

static void write_image_header(struct image_header *header, const struct dwarf_file *file) {
    header->file = (Elf64_Ehdr){
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
        .e_version = EV_CURRENT,
        .e_ehsize = sizeof(Elf64_Ehdr),
        .e_shoff = offsetof(struct image_header, null_section),
        .e_shentsize = sizeof(Elf64_Shdr),
        .e_shnum = 2 + SECTION_COUNT,
        .e_shstrndx = 1};
    header->names_section =
        (Elf64_Shdr){.sh_type = SHT_STRTAB,
                     .sh_offset = offsetof(struct image_header, empty_name),
                     .sh_size = sizeof header->empty_name + sizeof header->names};
    memcpy(header->names, section_names, sizeof section_names);
    for (size_t section = 0; section < SECTION_COUNT; section++)
        if (file->sections[section].size_bytes > 0)
            header->sections[section] = (Elf64_Shdr){
                .sh_name = (Elf64_Word)(sizeof header->empty_name + section * NAME_BYTES),
                .sh_type = SHT_PROGBITS,
                .sh_offset = (Elf64_Off)(file->sections[section].start - file->image),
                .sh_size = file->sections[section].size_bytes};
}

static void copy_pieces(struct dwarf_file *file, const section_pieces *pieces,
                        const char **problem) {
    size_t size_bytes = sizeof(struct image_header);
    for (size_t index = 0; index < pieces->count; index++)
        size_bytes += pieces->items[index].contents.unpacked_bytes;
    file->image = zeroed_array(size_bytes, 1);
    unsigned char *next = file->image + sizeof(struct image_header);
    for (enum dwarf_section section = 0; section < SECTION_COUNT; section++) {
        const unsigned char *start = next;
        for (size_t index = 0; index < pieces->count && !*problem; index++) {
            const struct section_piece *piece = &pieces->items[index];
            if (piece->section != section)
                continue;
            if (!packed_bytes_unpack(piece->contents, next))
                *problem = "a compressed section is damaged";
            next += piece->contents.unpacked_bytes;
        }
        file->sections[section] = (struct bytes){start, (size_t)(next - start)};
    }
    write_image_header((struct image_header *)file->image, file);
    file->image_elf = elf_memory((char *)file->image, size_bytes);
}

static bool ends_its_last_string(struct bytes strings) {
    return strings.size_bytes == 0 || strings.start[strings.size_bytes - 1] == '\0';
}

/* Starts libdw on `elf`, unless that is NULL. Closes the file if there is a problem. */
static struct dwarf_file *finish(struct dwarf_file *file, Elf *elf, const char **problem) {
    /* libdw 0.188 would read past the end. */
    if (!*problem && !(ends_its_last_string(file->sections[SECTION_STR]) &&
                       ends_its_last_string(file->sections[SECTION_LINE_STR])))
        *problem = "its strings are damaged";
    if (!*problem && elf) {
        file->dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
        *problem = file->dwarf ? NULL : dwarf_errmsg(-1);
    }
    if (!*problem)
        return file;
    dwarf_file_close(file);
    return NULL;
}

struct dwarf_file *dwarf_file_assemble(const section_pieces *pieces, const char **problem) {
    struct dwarf_file *file = zeroed_array(1, sizeof *file);
    *problem = NULL;
    copy_pieces(file, pieces, problem);
    return finish(file, file->image_elf, problem);
}

struct dwarf_file *dwarf_file_open(const struct elf_file *source, enum dwarf_role role,
                                   const char **problem) {
    struct dwarf_file *file = zeroed_array(1, sizeof *file);
    section_pieces pieces = {0};
    *problem = NULL;
    if (find_pieces(source, role, &pieces, problem) && role != DWARF_SPLIT) {
        for (size_t index = 0; index < pieces.count; index++)
            file->sections[pieces.items[index].section] = pieces.items[index].contents.bytes;
    } else if (!*problem) {
        copy_pieces(file, &pieces, problem);
    }
    free(pieces.items);
    Elf *elf = file->image ? file->image_elf : source->elf;
    return finish(file, role == DWARF_PACKAGE ? NULL : elf, problem);
}

void dwarf_file_close(struct dwarf_file *file) {
    if (!file)
        return;
    dwarf_end(file->dwarf);
    elf_end(file->image_elf);
    free(file->image);
    free(file);
}

struct cursor dwarf_file_cursor(const struct dwarf_file *file, enum dwarf_section section,
                                uint64_t offset, const char **problem) {
    struct bytes bytes = file->sections[section];
    struct cursor cursor = {bytes.start ? bytes.start : (const unsigned char *)"", bytes.size_bytes,
                            problem};
    cursor_take(&cursor, offset, 1);
    return cursor;
}

struct cursor dwarf_take_table(struct cursor *cursor, size_t *offset_bytes) {
    uint64_t length = dwarf_read_number(cursor, 4);
    *offset_bytes = length == UINT32_MAX ? 8 : 4;
    return cursor_take(cursor, length == UINT32_MAX ? cursor_word(cursor) : length, 1);
}
