/* One file's DWARF sections, in a form that every version of libdw reads alike: unpacked, and with
 * those of one name joined. libdw is never left to unpack a section or to open a file, because it
 * sets no limit on the first, checks no build id for the second, and fails at both in silence. */
#ifndef MEMPROF_TOOLS_DWARF_FILE_H
#define MEMPROF_TOOLS_DWARF_FILE_H

#include "base/cursor.h"
#include "base/memory.h"
#include "symbols/elf_file.h"

#include <elfutils/libdw.h>

enum dwarf_section {
    SECTION_INFO,
    SECTION_TYPES,
    SECTION_ABBREV,
    SECTION_LINE,
    SECTION_LINE_STR,
    SECTION_STR,
    SECTION_STR_OFFSETS,
    SECTION_ADDR,
    SECTION_RANGES,
    SECTION_RNGLISTS,
    SECTION_SUP,
    SECTION_CU_INDEX,
    SECTION_TU_INDEX,
    SECTION_COUNT
};

struct dwarf_file {
    struct bytes sections[SECTION_COUNT];
    Dwarf *dwarf;                  /* NULL for a package, which is read in parts */
    struct dwarf_file *supplement; /* dwz's shared file, or NULL; not owned */
    struct package *package;       /* the one that this is a part of, or NULL; not owned */
    unsigned char *image;          /* an ELF file that holds the sections, if they were copied */
    Elf *image_elf;
};

enum dwarf_role {
    DWARF_WHOLE,   /* a program, a debug file or dwz's shared file */
    DWARF_SPLIT,   /* a .dwo file, or an object with its sections */
    DWARF_PACKAGE, /* a .dwp file */
};

/* Returns NULL, and the reason in *problem, on failure. The ELF file must stay open, except for
 * DWARF_SPLIT. */
struct dwarf_file *dwarf_file_open(const struct elf_file *file, enum dwarf_role role,
                                   const char **problem);

struct section_piece {
    enum dwarf_section section;
    struct packed_bytes contents;
};
typedef VECTOR(struct section_piece) section_pieces;

void section_pieces_add(section_pieces *pieces, enum dwarf_section section, struct bytes contents);

/* Makes a file from copies of the pieces. Fails as dwarf_file_open does. */
struct dwarf_file *dwarf_file_assemble(const section_pieces *pieces, const char **problem);

void dwarf_file_close(struct dwarf_file *file);

/* From the offset to the end of the section. */
struct cursor dwarf_file_cursor(const struct dwarf_file *file, enum dwarf_section section,
                                uint64_t offset, const char **problem);

/* A little-endian number of up to 8 bytes. */
static inline uint64_t dwarf_read_number(struct cursor *cursor, size_t size_bytes) {
    uint64_t number;
    cursor_read(cursor, size_bytes, &number, sizeof number);
    return number;
}

/* Takes a unit or table that starts with its length. That also tells the size of its offsets. */
struct cursor dwarf_take_table(struct cursor *cursor, size_t *offset_bytes);

#endif
