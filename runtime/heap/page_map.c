#include "heap/page_map.h"

#include "base/messages.h"
#include "base/pages.h"

_Atomic(page_map_entry *) page_map_root[PAGE_MAP_LEVEL_SIZE];
_Atomic uintptr_t page_map_lowest = UINTPTR_MAX;

/* Leaves that no address has yet, linked by their first entries. */
static page_map_entry *spare_leaves;
static size_t spare_count;

bool page_map_reserve(size_t unit_count) {
    for (; spare_count < unit_count / PAGE_MAP_LEVEL_SIZE + 2; spare_count++) {
        page_map_entry *leaf = pages_map(PAGE_MAP_LEVEL_SIZE * sizeof *leaf);
        if (!leaf)
            return false;
        if (spare_leaves)
            STORE_RELAXED(leaf, (struct span *)spare_leaves);
        spare_leaves = leaf;
    }
    return true;
}

void page_map_prepare(uintptr_t start, size_t unit_count) {
    uintptr_t first = start >> UNIT_SHIFT;
    uintptr_t last = first + unit_count - 1;
    page_map_lowest = min_u64(page_map_lowest, first << UNIT_SHIFT);
    for (size_t top = first / PAGE_MAP_LEVEL_SIZE; top <= last / PAGE_MAP_LEVEL_SIZE; top++) {
        if (LOAD_RELAXED(&page_map_root[top]))
            continue;
        INVARIANT(spare_count > 0);
        page_map_entry *leaf = spare_leaves;
        spare_leaves = (page_map_entry *)atomic_exchange(leaf, NULL);
        spare_count--;
        STORE_RELEASE(&page_map_root[top], leaf);
    }
}

void page_map_set(uintptr_t start, size_t unit_count, struct span *span) {
    uintptr_t first = start >> UNIT_SHIFT;
    for (uintptr_t unit = first; unit < first + unit_count; unit++) {
        page_map_entry *leaf = LOAD_RELAXED(&page_map_root[unit / PAGE_MAP_LEVEL_SIZE]);
        STORE_RELEASE(&leaf[unit % PAGE_MAP_LEVEL_SIZE], span);
    }
}
