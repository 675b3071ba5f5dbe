/* The rows of a unit's line table, by address.
 *
 * libdw sorts the rows of all sequences into one list. A function that the linker discarded keeps
 * its rows, from address 0 up, so in that list they fall among those of real code. Here the
 * sequences stay apart. The names of the files still come from libdw. */
#ifndef MEMPROF_TOOLS_LINE_TABLE_H
#define MEMPROF_TOOLS_LINE_TABLE_H

#include "symbols/dwarf_file.h"
#include "symbols/ranges.h"

struct line_row {
    uint64_t address;
    uint32_t file;
    uint32_t line;
    uint32_t column;
    bool ends_prologue;
};

struct line_sequence {
    size_t first_row;
    size_t row_count;
};

struct line_table {
    VECTOR(struct line_row) rows;
    VECTOR(struct line_sequence) sequences;
    range_index ranges;
};

/* Leaves out the sequences that start below `code_start`. Returns false if the table is damaged. */
bool line_table_read(struct line_table *table, const struct dwarf_file *file, uint64_t offset,
                     uint64_t code_start);
void line_table_free(struct line_table *table);

/* Of the rows at one address, the last is the one that applies. Both return NULL if there is none.
 */
const struct line_row *line_table_find(const struct line_table *table, uint64_t address);
const struct line_row *line_table_first_at(const struct line_table *table, uint64_t address);

#endif
