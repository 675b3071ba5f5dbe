/* Finds the parts of one raw profile: ours, or stock's of version 3, 4 or 5. A file may hold
 * several in a row. */
#ifndef MEMPROF_TOOLS_RAW_LAYOUT_H
#define MEMPROF_TOOLS_RAW_LAYOUT_H

#include "base/cursor.h"

#include <memprof/raw_format.h>

enum { RAW_OLDEST_VERSION = 3, RAW_NEWEST_VERSION = 5 };

struct raw_table {
    struct cursor records;
    uint64_t count;
    uint64_t record_bytes; /* the least, where they differ; if packed, the size before that */
    bool is_packed;
};

struct raw_layout {
    uint64_t version;
    struct cursor whole;
    struct raw_table segments, mibs, stacks;
    bool is_ours;
    struct raw_table sections[MEMPROF_RAW_LAST_SECTION + 1]; /* by type; empty if absent */
};

/* Takes one profile off the front of the file. */
struct raw_layout raw_layout_find(struct cursor *file);

/* Reads the next MIB, skipping its histogram. */
struct memprof_raw_mib raw_layout_next_mib(struct raw_layout *layout);

/* Fills a structure from the next record, which may be longer or shorter. */
void raw_table_next(struct raw_table *table, void *structure, size_t structure_bytes);
#define RAW_TABLE_NEXT(table, structure) raw_table_next(&(table), &(structure), sizeof(structure))

#endif
