/* Functions, inlined calls and lines from DWARF. */
#ifndef MEMPROF_TOOLS_DEBUG_INFO_H
#define MEMPROF_TOOLS_DEBUG_INFO_H

#include "base/memory.h"
#include "symbols/elf_file.h"

#include <elfutils/libdw.h>

/* A path as DWARF has it. Both parts last as long as the debug_info, and either may be NULL. */
struct source_path {
    const char *directory; /* applies if the name is relative */
    const char *name;
};

struct source_frame {
    const char *symbol; /* NULL if there are only line tables here */
    struct source_path function_file;
    uint32_t first_line;
    struct source_path file;
    uint32_t line;
    uint32_t column;
    Dwarf_Die scope; /* zero if there is none */
};

typedef VECTOR(struct source_frame) source_frames;

struct debug_info;

/* NULL if the file has none that can be read. */
struct debug_info *debug_info_open(const struct elf_file *file);
void debug_info_close(struct debug_info *info);

/* Appends the frames at the address, from the innermost inlined one outwards; maybe none. */
void debug_info_find(struct debug_info *info, uint64_t address, source_frames *frames);

/* What the compiler pass noted of the result of the frame's call. */
struct type_note {
    Dwarf_Die type;
    uint32_t offset;
    bool passes;
};
bool debug_info_find_note(struct source_frame *frame, struct type_note *note);

/* A complete type by its own name, without namespaces. */
bool debug_info_find_type(struct debug_info *info, const char *name, Dwarf_Die *type);

#endif
