/* Writes a snapshot as text, in the formats of LLVM's runtime. */
#ifndef MEMPROF_DUMP_TEXT_WRITER_H
#define MEMPROF_DUMP_TEXT_WRITER_H

#include "base/output.h"
#include "dump/address_layout.h"
#include "dump/snapshot.h"

/* The memory map if it is asked for, the MIBs, the statistics if `is_final`, and the stacks. */
void text_write(struct output *output, const struct snapshot *snapshot,
                const struct address_layout *layout, bool is_final);

#endif
