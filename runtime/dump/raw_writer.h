/* Writes a snapshot in the format of <memprof/raw_format.h>. */
#ifndef MEMPROF_DUMP_RAW_WRITER_H
#define MEMPROF_DUMP_RAW_WRITER_H

#include "base/output.h"
#include "dump/address_layout.h"
#include "dump/snapshot.h"

/* Writes front to back, so the output may be a pipe. */
void raw_write(struct output *output, const struct snapshot *snapshot,
               const struct address_layout *layout);

#endif
