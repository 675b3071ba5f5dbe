/* Picks contexts by what is in their stacks, and by their labels. */
#ifndef MEMPROF_TOOLS_FILTER_H
#define MEMPROF_TOOLS_FILTER_H

#include "base/words.h"
#include "profile/profile.h"

struct filter {
    const char *pattern; /* an extended regular expression, or NULL */
    struct words labels; /* each KEY=VALUE, or KEY for any value; a context must have them all */
};

/* Fails, with the reason, if it is malformed. */
void filter_check(const struct filter *filter);

/* For each context, whether it passes. The caller frees this. */
bool *filter_apply(const struct filter *filter, const struct profile *profile);

#endif
