/* What changed between two profiles, for a terminal. */
#ifndef MEMPROF_TOOLS_COMPARISON_TEXT_H
#define MEMPROF_TOOLS_COMPARISON_TEXT_H

#include "analysis/comparison.h"
#include "write/rows.h"

void comparison_text_write(FILE *stream, const struct comparison *comparison,
                           struct text_layout layout);

#endif
