/* Chooses the calls that send hot and cold contexts to their heaps.
 *
 * A block goes to the heap of the innermost marked call in its stack. A call can be marked for a
 * heap if all the contexts that reach it, with no mark further in, belong there. Each context takes
 * the innermost such call, which says least about code that the profile never ran. Every mark frees
 * the calls outside it of some contexts, so this is repeated until nothing changes: first in the
 * user's own code, then also in the C++ library's headers, then letting a few strangers through. */
#ifndef MEMPROF_TOOLS_LAYOUT_H
#define MEMPROF_TOOLS_LAYOUT_H

#include "analysis/calls.h"

#include <memprof/layout_plan.h>

enum { UNMARKED = MEMPROF_HEAP_COUNT };

enum outcome {
    OUTCOME_SEPARATED,
    OUTCOME_TOO_SMALL,
    OUTCOME_NO_CALL, /* its stack has none that a plan can name */
    OUTCOME_CUT,     /* shared, as far as its stack was kept */
    OUTCOME_SHARED,  /* other heaps' contexts pass through each of its calls */
    OUTCOME_COUNT,
};

struct layout {
    const struct profile *profile;
    struct calls calls;
    uint8_t *marks; /* by call: an enum memprof_heap, or UNMARKED */
    struct totals outcomes[MEMPROF_HEAP_COUNT][OUTCOME_COUNT]; /* by the heap where they belong */
};

struct layout layout_make(struct profile *profile);
void layout_free(struct layout *layout);

#endif
