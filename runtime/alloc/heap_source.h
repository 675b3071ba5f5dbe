/* The heap as a source of blocks (record/recorder.h). This joins a place from heap/, its counters
 * and the recorder. Everything here runs inside the guard. */
#ifndef MEMPROF_ALLOC_HEAP_SOURCE_H
#define MEMPROF_ALLOC_HEAP_SOURCE_H

#include "base/mode.h"
#include "counters/shadow.h"
#include "heap/heap.h"
#include "record/recorder.h"

void heap_source_start(void);

/* The fast path, for a block in a slab when the mode is plain. */
FAST_PATH void heap_source_begin_plainly(const struct block *block) {
    shadow_clear(block->address, block->size_bytes);
    recorder_begin_plainly(block);
}

FAST_PATH bool heap_source_end_plainly(const struct block *block) {
    if (UNLIKELY(contexts_is_inherited(block->context_id)))
        page_heap_note_use(heap_span_of(block)); /* the next block here will be our own */
    return recorder_end_plainly(block, shadow_sum(block->address, block->size_bytes));
}

/* The general path. A block's context may be HEAP_UNSAMPLED. `kept_bytes` is the size of a block of
 * the same context that is about to begin at this address, or 0. */
void heap_source_begin_slow(const struct block *block);
bool heap_source_end_slow(const struct block *block, size_t kept_bytes);

FAST_PATH void heap_source_begin(const struct block *block) {
    if (LIKELY(mode_is_plain() && block->size_bytes <= SIZE_CLASS_MAX_BYTES))
        heap_source_begin_plainly(block);
    else
        heap_source_begin_slow(block);
}

/* Returns false if another thread has just ended the block: a double free. */
FAST_PATH bool heap_source_end(const struct block *block, size_t kept_bytes) {
    return LIKELY(mode_is_plain() && !heap_span_of(block)->is_large)
               ? heap_source_end_plainly(block)
               : heap_source_end_slow(block, kept_bytes);
}

/* Whether a live block can change its address. Only the usual counters follow it. */
static inline bool heap_source_lets_blocks_move(void) {
    return !mode_has(MODE_FIELDS | MODE_BYTE_COUNTERS);
}

#endif
