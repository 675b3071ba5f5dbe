/* Finds the innermost of a set of nested address ranges. */
#ifndef MEMPROF_TOOLS_RANGES_H
#define MEMPROF_TOOLS_RANGES_H

#include "base/memory.h"

#include <stdbool.h>

struct range {
    uint64_t start;
    uint64_t end;
    size_t value;     /* of two equal ranges, the one with the greater value is the inner */
    size_t enclosing; /* its index plus one, or 0 */
};

typedef VECTOR(struct range) range_index;

void ranges_add(range_index *ranges, uint64_t start, uint64_t end, size_t value);

/* Call between adding and finding. */
void ranges_finish(range_index *ranges);

const struct range *ranges_find(const range_index *ranges, uint64_t address);

#endif
