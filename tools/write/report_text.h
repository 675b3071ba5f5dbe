/* Reports and comparisons for a terminal. */
#ifndef MEMPROF_TOOLS_REPORT_TEXT_H
#define MEMPROF_TOOLS_REPORT_TEXT_H

#include "analysis/comparison.h"

#include <stdio.h>

struct text_layout {
    size_t top;
    bool is_full; /* every frame, with whole names and paths */
};

void report_text_write(FILE *stream, const struct report *report, struct text_layout layout);
void comparison_text_write(FILE *stream, const struct comparison *comparison,
                           struct text_layout layout);

#endif
