#include "heap/page_map.h"

#include "base/pages.h"

_Atomic(page_map_entry *) page_map_root[PAGE_MAP_LEVEL_SIZE];
_Atomic uintptr_t page_map_lowest = UINTPTR_MAX;

bool page_map_prepare(uintptr_t start, size_t unit_count) {
    uintptr_t first = start >> UNIT_SHIFT;
    uintptr_t last = first + unit_count - 1;
    page_map_lowest = min_u64(page_map_lowest, first << UNIT_SHIFT);
    for (size_t top = first / PAGE_MAP_LEVEL_SIZE; top <= last / PAGE_MAP_LEVEL_SIZE; top++) {
        if (LOAD_RELAXED(&page_map_root[top]))
            continue;
        page_map_entry *leaf = pages_map(PAGE_MAP_LEVEL_SIZE * sizeof *leaf);
        if (!leaf)
            return false;
        STORE_RELEASE(&page_map_root[top], leaf);
    }
    return true;
}

void page_map_set(uintptr_t start, size_t unit_count, struct span *span) {
    uintptr_t first = start >> UNIT_SHIFT;
    for (uintptr_t unit = first; unit < first + unit_count; unit++) {
        page_map_entry *leaf = LOAD_RELAXED(&page_map_root[unit / PAGE_MAP_LEVEL_SIZE]);
        STORE_RELEASE(&leaf[unit % PAGE_MAP_LEVEL_SIZE], span);
    }
}
