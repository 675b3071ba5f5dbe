/* From an address to the span that holds it: a two-level table by unit, read without a lock. */
#ifndef MEMPROF_HEAP_PAGE_MAP_H
#define MEMPROF_HEAP_PAGE_MAP_H

#include "heap/span.h"

/* 16 bits at each level and 16 within the unit cover 48-bit addresses. */
#define PAGE_MAP_LEVEL_SIZE ((size_t)1 << 16)

typedef _Atomic(struct span *) page_map_entry;
extern HIDDEN _Atomic(page_map_entry *) page_map_root[PAGE_MAP_LEVEL_SIZE];

/* No lower address has ever had a span. */
extern HIDDEN _Atomic uintptr_t page_map_lowest;

/* NULL if the address is not the heap's. */
FAST_PATH struct span *page_map_find(uintptr_t address) {
    uintptr_t unit = address >> UNIT_SHIFT;
    page_map_entry *leaf =
        LOAD_ACQUIRE(&page_map_root[unit / PAGE_MAP_LEVEL_SIZE % PAGE_MAP_LEVEL_SIZE]);
    return LIKELY(leaf) ? LOAD_ACQUIRE(&leaf[unit % PAGE_MAP_LEVEL_SIZE]) : NULL;
}

/* These run under the page heap's lock. A range is prepared before it is first set, from memory
 * that was reserved before its place was known: a move by mremap cannot be undone. */
bool page_map_reserve(size_t unit_count);
void page_map_prepare(uintptr_t start, size_t unit_count);
void page_map_set(uintptr_t start, size_t unit_count, struct span *span);

#endif
