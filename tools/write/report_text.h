/* A report for a terminal. */
#ifndef MEMPROF_TOOLS_REPORT_TEXT_H
#define MEMPROF_TOOLS_REPORT_TEXT_H

#include "write/rows.h"

void report_text_write(FILE *stream, const struct report *report, struct text_layout layout);

#endif
