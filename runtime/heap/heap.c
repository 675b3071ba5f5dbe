#include "heap/heap.h"

static_assert(SIZE_CLASS_MAX_BYTES < (size_t)1 << (32 - RECORD_CPU_BITS),
              "a record holds the size of any slab block");

/* No address space is larger, and nothing up to this overflows when it is rounded. */
#define MAX_BLOCK_BYTES ((size_t)1 << 48)

static size_t units_for(size_t size_bytes) {
    return align_up(size_bytes, UNIT_BYTES) >> UNIT_SHIFT;
}

static struct new_block take_large(size_t size_bytes, size_t alignment, size_t headroom_bytes) {
    struct span *span = NULL;
    if (size_bytes <= MAX_BLOCK_BYTES && alignment <= MAX_BLOCK_BYTES)
        span = page_heap_take(units_for(size_bytes + headroom_bytes), alignment, SPAN_SPARSE);
    if (!span)
        return (struct new_block){0};
    span->is_large = true;
    span->first_block = span->start;
    span->block_bytes = size_bytes;
    span->index_scale = 0;
    span->block_count = 1;
    STORE_RELAXED(&span->large_record.context_id, 0);
    STORE_RELEASE(&span->records, &span->large_record);
    return (struct new_block){(void *)span->start, &span->large_record};
}

struct new_block heap_take_slow(size_t size_bytes, size_t alignment) {
    if (size_bytes > SIZE_CLASS_MAX_BYTES || alignment > UNIT_BYTES)
        return take_large(size_bytes, alignment, 0);
    /* Blocks whose size is a power of two fill their slabs exactly, and so are aligned to it. */
    return heap_take(round_up_to_power_of_two(max_u64(size_bytes, alignment)), HEAP_ALIGNMENT);
}

struct new_block heap_take_with_headroom(size_t size_bytes) {
    /* Size classes grow geometrically by themselves. Without the same for large blocks, a buffer
     * that grows in small steps would be copied a quadratic number of times. */
    struct new_block block = {0};
    if (size_bytes > SIZE_CLASS_MAX_BYTES)
        block = take_large(size_bytes, HEAP_ALIGNMENT, size_bytes / 4);
    return block.memory ? block : heap_take(size_bytes, HEAP_ALIGNMENT);
}

bool heap_is_zeroed(const void *memory) {
    const struct span *span = page_map_find((uintptr_t)memory);
    return span && span->is_large && span->is_zeroed;
}

bool heap_fits_in_place(const struct live_block *block, size_t size_bytes) {
    const struct span *span = block->span;
    if (!span->is_large)
        return size_bytes <= span->block_bytes && size_class_of(size_bytes) == span->size_class;
    size_t capacity_bytes = span->unit_count << UNIT_SHIFT;
    return size_bytes <= capacity_bytes && size_bytes >= capacity_bytes / 2;
}

struct new_block heap_resize_in_place(const struct live_block *block, size_t size_bytes) {
    if (block->span->is_large)
        block->span->block_bytes = size_bytes;
    return (struct new_block){(void *)block->address, block->record};
}

bool heap_is_foreign(const void *pointer) {
    const struct span *span = page_map_find((uintptr_t)pointer);
    /* The place of a mapping that is gone may be anybody's now, but for its very first address. */
    return !span || span == &page_heap_watched_span ||
           (span == &page_heap_unmapped_span && (uintptr_t)pointer % UNIT_BYTES != 0);
}

struct block_visitor {
    void (*visit)(const struct live_block *block, void *argument);
    void *argument;
};

static void visit_span(struct span *span, void *argument) {
    const struct block_visitor *visitor = argument;
    struct block_record *records = LOAD_RELAXED(&span->records);
    for (size_t index = 0; index < span->block_count; index++) {
        struct live_block block;
        if (heap_read_block(span, records, index, &block))
            visitor->visit(&block, visitor->argument);
    }
}

void heap_visit_live_blocks(void (*visit)(const struct live_block *block, void *argument),
                            void *argument) {
    page_heap_visit_spans(visit_span, &(struct block_visitor){visit, argument});
}

void heap_visit_locks(lock_visitor *visit) {
    slabs_visit_locks(visit);
    page_heap_visit_locks(visit);
}
