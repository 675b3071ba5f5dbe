/* Spans of up to 32 MiB are cut from *arenas* of 64 MiB, first fit. Larger ones are mappings of
 * their own. A free unit is *dirty* until its memory is given back (*purged*), and dirty units are
 * used first. Purging happens at two points:
 *  - when a large block is freed, unless a block of its size has been freed before and little is
 *    dirty: like glibc, the heap keeps a buffer that the program allocates again and again;
 *  - when the heap must use fresh memory although it has dirty units, which do not fit. */
#include "heap/page_heap.h"

#include "base/messages.h"
#include "base/pages.h"
#include "heap/bitmap.h"
#include "heap/page_map.h"
#include "heap/shadow.h"

#include <sys/mman.h>

enum {
    ARENA_UNITS = 1024,
    MAX_ARENA_SPAN_UNITS = ARENA_UNITS / 2,
    /* Under a limit on address space, arenas are this small, and larger spans are mappings. */
    SCARCE_ARENA_UNITS = 32,
    SPARE_DIRTY_UNITS = 64,
    /* Huge pages start this far into the heap, where rounding up to one no longer matters. */
    SMALL_PAGE_UNITS = 64,
    /* An arena is aligned so that its shadow can have huge pages as well. */
    ARENA_ALIGNMENT_UNITS = 256,
};

struct arena {
    uintptr_t start;
    struct arena *next;
    enum span_density density;
    size_t unit_count;
    size_t free_count;
    size_t dirty_count;
    uint64_t free_bits[ARENA_UNITS / 64];
    uint64_t dirty_bits[ARENA_UNITS / 64];
    struct span spans[]; /* by first unit */
};

struct arena_list {
    struct arena *first; /* the oldest */
    struct arena *last;
    size_t dirty_count;
};

struct span page_heap_unmapped_span;
struct span page_heap_watched_span;
static struct span free_units_span;

static struct lock heap_lock; /* guards all below, and writes to the page map */
static struct arena_list arenas[SPAN_DENSE + 1];
static struct span *mappings;
static struct span *spare_descriptors;
static size_t largest_freed_units;

static size_t bytes_of(size_t unit_count) {
    return unit_count << UNIT_SHIFT;
}

static struct arena_list *list_of(const struct arena *arena) {
    return &arenas[arena->density];
}

static void mark_dirty(struct arena *arena, size_t first, size_t count, bool is_dirty) {
    size_t changed = bitmap_assign(arena->dirty_bits, first, count, is_dirty);
    size_t change = is_dirty ? changed : -changed;
    arena->dirty_count += change;
    list_of(arena)->dirty_count += change;
}

static bool purge(struct arena *arena, size_t first, size_t count) {
    uintptr_t start = arena->start + bytes_of(first);
    if (!pages_discard((void *)start, bytes_of(count)))
        return false;
    shadow_discard(start, bytes_of(count));
    mark_dirty(arena, first, count, false);
    return true;
}

static size_t dirty_units(void) {
    return arenas[SPAN_SPARSE].dirty_count + arenas[SPAN_DENSE].dirty_count;
}

static void purge_down_to(size_t kept_units) {
    for (struct arena_list *list = arenas; list < arenas + COUNT_OF(arenas); list++) {
        for (struct arena *arena = list->first; arena; arena = arena->next) {
            while (arena->dirty_count > 0 && dirty_units() > kept_units) {
                size_t first = bitmap_next(arena->dirty_bits, ARENA_UNITS, 0, true);
                size_t end = bitmap_next(arena->dirty_bits, ARENA_UNITS, first, false);
                if (!purge(arena, first, min_u64(end - first, dirty_units() - kept_units)))
                    return;
            }
        }
    }
}

static void make_up_for_fresh_units(size_t count) {
    if (dirty_units() > SPARE_DIRTY_UNITS)
        purge_down_to(dirty_units() - min_u64(count, dirty_units() - SPARE_DIRTY_UNITS));
}

static void advise_huge_pages(uintptr_t start, bool is_first_arena) {
    size_t skipped = is_first_arena ? SMALL_PAGE_UNITS : 0;
    pages_advise((void *)(start + bytes_of(skipped)), bytes_of(ARENA_UNITS - skipped),
                 MADV_HUGEPAGE);
    skipped = align_up(skipped, ARENA_ALIGNMENT_UNITS);
    shadow_prefer_huge_pages(start + bytes_of(skipped), bytes_of(ARENA_UNITS - skipped));
}

static struct arena *add_arena(enum span_density density, size_t count) {
    bool is_whole = count == ARENA_UNITS;
    size_t arena_bytes = sizeof(struct arena) + count * sizeof(struct span);
    struct arena *arena = pages_map(arena_bytes);
    void *memory = pages_map_aligned(bytes_of(count),
                                     bytes_of(is_whole ? ARENA_ALIGNMENT_UNITS : 1), PAGES_SPARSE);
    if (!arena || !memory || !page_map_prepare((uintptr_t)memory, count)) {
        pages_unmap(arena, arena_bytes);
        pages_unmap(memory, bytes_of(count));
        return NULL;
    }
    arena->start = (uintptr_t)memory;
    arena->density = density;
    arena->unit_count = arena->free_count = bitmap_assign(arena->free_bits, 0, count, true);
    page_map_set(arena->start, count, &free_units_span);

    struct arena_list *list = list_of(arena);
    if (density == SPAN_DENSE && is_whole)
        advise_huge_pages(arena->start, !list->first);
    *(list->last ? &list->last->next : &list->first) = arena;
    list->last = arena;
    return arena;
}

static struct span *cut_span(struct arena *arena, size_t first, size_t count) {
    size_t dirty_before = arena->dirty_count;
    mark_dirty(arena, first, count, false);
    size_t fresh_count = count - (dirty_before - arena->dirty_count);
    size_t taken = bitmap_assign(arena->free_bits, first, count, false);
    INVARIANT(taken == count);
    arena->free_count -= taken;
    if (fresh_count > 0)
        make_up_for_fresh_units(fresh_count);

    struct span *span = &arena->spans[first];
    span->start = arena->start + bytes_of(first);
    span->arena = arena;
    span->is_zeroed = fresh_count == count;
    return span;
}

static struct span *take_from_arenas(size_t count, enum span_density density) {
    struct arena_list *list = &arenas[density];
    size_t first;
    for (struct arena *arena = list->first; arena && list->dirty_count > 0; arena = arena->next)
        if (arena->dirty_count >= count &&
            (first = bitmap_find_run(arena->dirty_bits, ARENA_UNITS, count)) < ARENA_UNITS)
            return cut_span(arena, first, count);
    for (struct arena *arena = list->first; arena; arena = arena->next)
        if (arena->free_count >= count &&
            (first = bitmap_find_run(arena->free_bits, ARENA_UNITS, count)) < ARENA_UNITS)
            return cut_span(arena, first, count);
    size_t arena_units = pages_are_scarce() ? SCARCE_ARENA_UNITS : ARENA_UNITS;
    struct arena *arena = count <= arena_units / 2 ? add_arena(density, arena_units) : NULL;
    return arena ? cut_span(arena, 0, count) : NULL;
}

static struct span *take_descriptor(void) {
    if (!spare_descriptors) {
        struct span *batch = pages_map(page_bytes());
        for (size_t index = 0; batch && index < page_bytes() / sizeof *batch; index++)
            span_list_push(&spare_descriptors, &batch[index]);
    }
    struct span *span = spare_descriptors;
    if (span)
        span_list_remove(&spare_descriptors, span);
    return span;
}

static struct span *take_mapping(size_t count, size_t alignment) {
    void *memory =
        pages_map_aligned(bytes_of(count), max_u64(alignment, UNIT_BYTES), PAGES_ACCOUNTED);
    struct span *span =
        memory && page_map_prepare((uintptr_t)memory, count) ? take_descriptor() : NULL;
    if (!span) {
        pages_unmap(memory, bytes_of(count));
        return NULL;
    }
    make_up_for_fresh_units(count);
    span->start = (uintptr_t)memory;
    span->is_zeroed = true;
    span_list_push(&mappings, span);
    return span;
}

struct span *page_heap_take(size_t unit_count, size_t alignment, enum span_density density) {
    lock_acquire(&heap_lock);
    struct span *span = NULL;
    if (unit_count <= MAX_ARENA_SPAN_UNITS && alignment <= UNIT_BYTES)
        span = take_from_arenas(unit_count, density);
    if (!span)
        span = take_mapping(unit_count, alignment);
    if (span) {
        INVARIANT(!span->records);
        span->unit_count = unit_count;
        page_map_set(span->start, unit_count, span);
    }
    lock_release(&heap_lock);
    return span;
}

static void give_to_arena(struct span *span) {
    struct arena *arena = span->arena;
    size_t first = (size_t)(span - arena->spans);
    size_t count = span->unit_count;
    page_map_set(span->start, count, &free_units_span);
    size_t freed = bitmap_assign(arena->free_bits, first, count, true);
    INVARIANT(freed == count);
    arena->free_count += freed;
    mark_dirty(arena, first, count, true);
    if (!span->is_large)
        return;

    size_t budget = max_u64(SPARE_DIRTY_UNITS, min_u64(4 * largest_freed_units, ARENA_UNITS));
    if (count > largest_freed_units || list_of(arena)->dirty_count > budget)
        purge(arena, first, count);
    largest_freed_units = max_u64(largest_freed_units, count);
}

void page_heap_give(struct span *span) {
    uintptr_t start = span->start;
    size_t size_bytes = bytes_of(span->unit_count);
    bool is_mapping = !span->arena;

    lock_acquire(&heap_lock);
    STORE_RELAXED(&span->records, NULL);
    if (is_mapping) {
        page_map_set(start, span->unit_count, NULL);
        page_map_set(start, 1, &page_heap_unmapped_span);
        span_list_remove(&mappings, span);
        span_list_push(&spare_descriptors, span);
    } else {
        give_to_arena(span);
    }
    lock_release(&heap_lock);

    if (is_mapping) {
        shadow_discard(start, size_bytes); /* first: then the addresses may be another block's */
        pages_unmap((void *)start, size_bytes);
    }
}

void page_heap_watch(uintptr_t address) {
    lock_acquire(&heap_lock);
    if (!page_map_find(address) && page_map_prepare(address, 1))
        page_map_set(address, 1, &page_heap_watched_span);
    lock_release(&heap_lock);
}

bool page_heap_trim(void) {
    lock_acquire(&heap_lock);
    size_t before = dirty_units();
    purge_down_to(0);
    bool is_trimmed = dirty_units() < before;
    lock_release(&heap_lock);
    return is_trimmed;
}

void page_heap_visit_spans(void (*visit)(struct span *span, void *argument), void *argument) {
    lock_acquire(&heap_lock);
    for (struct arena_list *list = arenas; list < arenas + COUNT_OF(arenas); list++) {
        for (struct arena *arena = list->first; arena; arena = arena->next) {
            size_t unit = 0;
            while ((unit = bitmap_next(arena->free_bits, ARENA_UNITS, unit, false)) <
                   arena->unit_count) {
                struct span *span = &arena->spans[unit];
                if (LOAD_ACQUIRE(&span->records))
                    visit(span, argument);
                unit += span->unit_count;
            }
        }
    }
    for (struct span *span = mappings; span; span = span->next)
        if (LOAD_ACQUIRE(&span->records))
            visit(span, argument);
    lock_release(&heap_lock);
}

void page_heap_visit_locks(lock_visitor *visit) {
    visit(&heap_lock);
}
