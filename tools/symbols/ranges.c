#include "symbols/ranges.h"

void ranges_add(range_index *ranges, uint64_t start, uint64_t end, size_t value) {
    /* Linkers leave the code that they discard at address 0. */
    if (start > 1 && start < end)
        PUSH(*ranges, {start, end, value, 0});
}

static int compare_outer_first(const void *first, const void *second, void *unused) {
    (void)unused;
    const struct range *a = first, *b = second;
    if (a->start != b->start)
        return COMPARE(a->start, b->start);
    return a->end != b->end ? COMPARE(b->end, a->end) : COMPARE(a->value, b->value);
}

/* From the range at this position (its index plus one) outwards, the first that reaches further. */
static size_t first_past(const range_index *ranges, size_t position, uint64_t address) {
    while (position > 0 && ranges->items[position - 1].end <= address)
        position = ranges->items[position - 1].enclosing;
    return position;
}

void ranges_finish(range_index *ranges) {
    sort_array(ranges->items, ranges->count, sizeof *ranges->items, compare_outer_first, NULL);
    for (size_t index = 0; index < ranges->count; index++)
        ranges->items[index].enclosing = first_past(ranges, index, ranges->items[index].start);
}

const struct range *ranges_find(const range_index *ranges, uint64_t address) {
    size_t low = 0, high = ranges->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (ranges->items[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    size_t position = first_past(ranges, low, address);
    return position > 0 ? &ranges->items[position - 1] : NULL;
}
