/* The allocator: gives out blocks with their records, and finds them again by address. It fills in
 * no record; that is record/recorder.h's job.
 *
 *   heap_take, heap_give ─┬─ thread_cache ── slabs ─┬─ page_heap ── arenas
 *                         └─ large blocks ──────────┘
 */
#ifndef MEMPROF_HEAP_HEAP_H
#define MEMPROF_HEAP_HEAP_H

#include "heap/page_heap.h"
#include "heap/page_map.h"
#include "heap/thread_cache.h"

#include <arch.h>

/* Every block is aligned at least this far. */
#define HEAP_ALIGNMENT ((size_t)MEMPROF_GRANULE_BYTES)

struct new_block {
    void *memory; /* NULL if there is none */
    struct block_record *record;
};

struct live_block {
    uintptr_t address;
    size_t size_bytes;
    struct block_record *record;
    uint32_t context_id;
    struct span *span;
};

struct new_block heap_take_slow(size_t size_bytes, size_t alignment);

/* `size_bytes` is not zero, and `alignment` is a power of two. */
FAST_PATH struct new_block heap_take(size_t size_bytes, size_t alignment) {
    if (UNLIKELY(size_bytes > SIZE_CLASS_MAX_BYTES || alignment > HEAP_ALIGNMENT))
        return heap_take_slow(size_bytes, alignment);
    struct free_block *block = thread_cache_take(size_class_of(size_bytes));
    return (struct new_block){block, LIKELY(block) ? block->record : NULL};
}

/* As heap_take, for a block that has just outgrown its place and will probably do so again. */
struct new_block heap_take_with_headroom(size_t size_bytes);

/* Whether a block that was just taken holds only zeros. */
bool heap_is_zeroed(const void *memory);

/* Whether the block can have this size without a copy or much waste. It stays live and keeps its
 * size, but may get more room. If `may_move`, that can change its address. */
bool heap_make_room(struct live_block *block, size_t size_bytes, bool may_move);

/* Gives a block that has room its new size. It must have ended, as for heap_give. */
struct new_block heap_resize_in_place(const struct live_block *block, size_t size_bytes);

/* Copies the start of a block to one that was just taken. Untouched pages of a large one stay so.
 */
void heap_copy(void *to, const struct live_block *from, size_t size_bytes);

/* The block's record must no longer be live, and the counters of a large one must be zero. */
FAST_PATH void heap_give(const struct live_block *block) {
    if (UNLIKELY(block->span->is_large))
        page_heap_give(block->span);
    else
        thread_cache_give(block->span->size_class, (void *)block->address, block->record);
}

/* Describes a span's block. Returns whether it is live. */
FAST_PATH bool heap_read_block(struct span *span, struct block_record *records, size_t index,
                               struct live_block *block) {
    block->span = span;
    block->record = records + index;
    block->context_id = LOAD_ACQUIRE(&block->record->context_id);
    if (UNLIKELY(!block->context_id))
        return false;
    block->address = span->first_block + index * span->block_bytes;
    block->size_bytes = UNLIKELY(span->is_large) ? span->block_bytes
                                                 : block->record->size_and_cpu >> RECORD_CPU_BITS;
    return true;
}

/* Finds the live block whose slot contains the address. */
FAST_PATH bool heap_find_around(const void *pointer, struct live_block *block) {
    uintptr_t address = arch_untag((uintptr_t)pointer);
    struct span *span = page_map_find(address);
    struct block_record *records = LIKELY(span) ? LOAD_ACQUIRE(&span->records) : NULL;
    if (UNLIKELY(!records))
        return false;
    size_t index = span_block_index(span, address);
    return LIKELY(index < span->block_count) && heap_read_block(span, records, index, block);
}

/* Finds the live block that starts at the address. */
FAST_PATH bool heap_find(const void *pointer, struct live_block *block) {
    return heap_find_around(pointer, block) &&
           LIKELY(block->address == arch_untag((uintptr_t)pointer));
}

/* Whether the address cannot be one that this heap ever returned. */
bool heap_is_foreign(const void *pointer);

/* Visits every recorded block. Other threads may go on allocating and freeing small blocks. */
typedef void block_visitor(const struct live_block *block, void *argument);
void heap_visit_live_blocks(block_visitor *visit, void *argument);

/* The same, but it may leave out blocks that were inherited in a fork and not accessed since. */
void heap_visit_used_blocks(block_visitor *visit, void *argument);
void heap_restart_after_fork(void);

void heap_visit_locks(lock_visitor *visit);

#endif
