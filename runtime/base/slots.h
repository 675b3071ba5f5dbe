/* Equal pieces of address space, such as one for each thread, from a few large mappings. A process
 * can have only about 65,000 mappings, and glibc needs two for each thread. Takes no lock. */
#ifndef MEMPROF_BASE_SLOTS_H
#define MEMPROF_BASE_SLOTS_H

#include "base/compiler.h"

enum { SLOTS_CHUNK_COUNT = 18 };

/* Zero is an empty pool. */
struct slots {
    _Atomic(char *) chunks[SLOTS_CHUNK_COUNT]; /* each has twice the slots of the one before */
    _Atomic uint64_t taken_bits[(1 << SLOTS_CHUNK_COUNT) / 64];
};

/* Zeroed memory that costs nothing until it is touched, or NULL. `slot_bytes` is the same in every
 * call for one pool. */
void *slots_take(struct slots *slots, size_t slot_bytes);

/* Accepts NULL. */
void slots_give(struct slots *slots, void *slot, size_t slot_bytes);

#endif
