/* The addresses of an entry's code. */
#ifndef MEMPROF_TOOLS_CODE_RANGES_H
#define MEMPROF_TOOLS_CODE_RANGES_H

#include "symbols/entry.h"
#include "symbols/ranges.h"

/* Adds those that start at `code_start` or above; linkers leave the code that they discard at 0.
 * `skeleton` is NULL unless the entry is in a split unit. Returns false if they cannot be read. */
bool code_ranges_add(range_index *ranges, struct entry *entry, struct entry *skeleton,
                     uint64_t code_start, size_t value);

#endif
