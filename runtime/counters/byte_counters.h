/* For code from stock's clang 22 with -mllvm -memprof-histogram, which counts inline in one byte
 * for every eight, and stops at 255. Such code gets a shadow of its own, and the usual one is left
 * to the runtime's counts. Unless it has been started, all of this does nothing. */
#ifndef MEMPROF_COUNTERS_BYTE_COUNTERS_H
#define MEMPROF_COUNTERS_BYTE_COUNTERS_H

#include "counters/fields.h"

/* Adds MODE_BYTE_COUNTERS. */
void byte_counters_start(void);
void byte_counters_restart_after_fork(void);

void byte_counters_clear(uintptr_t block, size_t size_bytes);

/* Notes the context if any counter is full. */
uint64_t byte_counters_sum(uintptr_t block, size_t size_bytes, uint32_t context_id);

/* Whether a context's accesses are only a lower bound; 0 asks about any context. */
bool byte_counters_have_filled(uint32_t context_id);

/* `sums` is as for fields_add_reads. */
void byte_counters_add_to_fields(uintptr_t block, size_t size_bytes, struct field_sums *sums);

#endif
