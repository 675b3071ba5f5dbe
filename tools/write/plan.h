/* A layout as the text that -fmemprof-use reads, and as a summary for people. */
#ifndef MEMPROF_TOOLS_PLAN_H
#define MEMPROF_TOOLS_PLAN_H

#include "analysis/layout.h"

#include <stdio.h>

/* Holds no figure, so that it changes only when the choice does. */
void plan_write(FILE *stream, const struct layout *layout);

void plan_write_summary(FILE *stream, const struct layout *layout);

#endif
