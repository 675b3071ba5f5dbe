/* A snapshot's counts by offset. */
#ifndef MEMPROF_DUMP_OFFSETS_H
#define MEMPROF_DUMP_OFFSETS_H

#include "base/output.h"
#include "dump/snapshot.h"

/* Does nothing unless fields are counted. Returns false if there is no memory. */
bool offsets_add_to(struct snapshot *snapshot);
void offsets_release(struct snapshot *snapshot);

/* LLVM's histogram has the reads and writes that overlap each 8 bytes. */
uint32_t offsets_histogram_length(const struct snapshot *snapshot, uint32_t id);
void offsets_write_histogram(struct output *output, const struct snapshot *snapshot, uint32_t id);

#endif
