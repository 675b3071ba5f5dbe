/* The module map: every executable and library that was loaded at start-up or has since appeared
 * in a stack. A module stays in it when it is unloaded, and is the same one if it comes back.
 * Changes happen under the lock in frames.c. */
#ifndef MEMPROF_UNWIND_MODULES_H
#define MEMPROF_UNWIND_MODULES_H

#include "base/word_map.h"

#include <dlfcn.h>
#include <link.h>

enum { MODULE_MAX_BUILD_ID_BYTES = 32, MODULE_MAX_SEGMENTS = 4, MODULE_MAX_ID = 0xffff };

struct address_range {
    uintptr_t start;
    uintptr_t end;
};

struct module {
    uint32_t id; /* from 1, which is the main program */
    const char *path;
    uint8_t build_id[MODULE_MAX_BUILD_ID_BYTES];
    uint32_t build_id_bytes;
    uint64_t build_id_file_offset;
    uint32_t segment_count;
    struct address_range segments[MODULE_MAX_SEGMENTS]; /* the code, by its addresses in the file */
    uintptr_t bias;                                     /* added to those when it was last loaded */
    uint32_t load_count; /* 0 once it is unloaded; dlmopen can make it more than 1 */
};

/* The module that _dl_find_object described, added if it is new. NULL if there is no room. */
const struct module *modules_note(const struct dl_find_object *object);

/* From the loader's record of each loaded module to the module. */
extern HIDDEN struct word_map modules_by_link_map;

/* Marks the module as unloaded, and returns the addresses that its code had. */
struct address_range modules_note_unload(const struct link_map *link_map);

uint32_t modules_count(void);
const struct module *modules_get(uint32_t id);

/* From the start of its first code segment to the end of its last, as in the file. */
struct address_range module_code_range(const struct module *module);

#endif
