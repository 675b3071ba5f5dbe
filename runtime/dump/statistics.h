/* The statistics that options ask for at exit. Each writes nothing unless its option is set. */
#ifndef MEMPROF_DUMP_STATISTICS_H
#define MEMPROF_DUMP_STATISTICS_H

#include "base/output.h"
#include "dump/snapshot.h"

void statistics_write_miss_rates(struct output *output);
void statistics_write_totals(struct output *output, const struct snapshot *snapshot);

#endif
