/* A snapshot's counts by offset. */
#ifndef MEMPROF_DUMP_OFFSETS_H
#define MEMPROF_DUMP_OFFSETS_H

#include "base/output.h"
#include "dump/snapshot.h"

/* Set while the only source of offsets would be stock's histogram mode, and no code has yet been
 * seen to supply them: clang 19's inline counters give totals only. */
extern HIDDEN _Atomic bool offsets_are_awaited;

/* Does nothing unless fields are counted. Returns false if there is no memory. */
bool offsets_add_to(struct snapshot *snapshot);
void offsets_release(struct snapshot *snapshot);

/* LLVM's histogram has the reads and writes that overlap each 8 bytes. Its whole length covers the
 * largest block; the other covers the part that is counted by offset. */
uint64_t offsets_whole_histogram_length(const struct snapshot *snapshot, uint32_t id);
uint32_t offsets_histogram_length(const struct snapshot *snapshot, uint32_t id);
void offsets_visit_histogram(const struct snapshot *snapshot, uint32_t id, uint32_t length,
                             void (*visit)(struct output *output, uint64_t count),
                             struct output *output);

#endif
