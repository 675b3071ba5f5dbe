/* The statistics that options ask for at exit. */
#ifndef MEMPROF_DUMP_STATISTICS_H
#define MEMPROF_DUMP_STATISTICS_H

#include "base/output.h"
#include "dump/snapshot.h"

/* Writes nothing unless its option is set. */
void statistics_write_miss_rates(struct output *output);
void statistics_write_totals(struct output *output, const struct snapshot *snapshot,
                             bool has_title);

#endif
