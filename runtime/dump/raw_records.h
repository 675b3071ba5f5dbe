/* One context of a snapshot, in the raw format's records and units. */
#ifndef MEMPROF_DUMP_RAW_RECORDS_H
#define MEMPROF_DUMP_RAW_RECORDS_H

#include "dump/snapshot.h"

struct memprof_raw_mib raw_mib_of(const struct snapshot *snapshot, uint32_t id);
struct memprof_raw_inherited raw_inherited_of(const struct snapshot *snapshot, uint32_t id);

enum {
    PACKED_WORD_MAX_BYTES = (64 + 6) / 7,
    PACKED_CONTEXT_MAX_BYTES = MEMPROF_RAW_CONTEXT_WORDS * PACKED_WORD_MAX_BYTES
};

/* Its struct memprof_raw_context, for a packed section. Returns the size. */
size_t raw_pack_context(const struct snapshot *snapshot, uint32_t id,
                        uint8_t packed[PACKED_CONTEXT_MAX_BYTES]);

#endif
