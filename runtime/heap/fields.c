#include "heap/fields.h"

#include "base/id_table.h"
#include "base/libc.h"
#include "base/pages.h"
#include "heap/shadow.h"

#include <arch.h>
#include <assert.h>

#define PLANE_BYTES (MEMPROF_FIELD_INDEXES * sizeof(uint64_t))
#define REGION_BYTES (MEMPROF_FIELD_PLANES * PLANE_BYTES)
/* The map costs a sixteenth of a block, touched or not, so a huge one's end is left out. */
#define MOST_MAPPED_BYTES (256 * MIB)

enum {
    SLACK_INDEXES = MEMPROF_GRANULE_BYTES + MEMPROF_FIELD_REACH_BYTES,
    RUN_SIZES = 11, /* the powers of two from a granule to the limit */
    MOST_REGIONS = 4096,
};
static_assert(MEMPROF_GRANULE_BYTES << (RUN_SIZES - 1) == MEMPROF_FIELD_LIMIT_BYTES,
              "the last run is whole");

uint32_t *fields_map;
static uint64_t *first_counters; /* plane 0 of the first region */
static THREAD_LOCAL ptrdiff_t thread_offset_bytes;
extern EXPORTED uint32_t *__memprof_field_map_v1 __attribute__((alias("fields_map")));
extern EXPORTED uint64_t *__memprof_field_counters_v1 __attribute__((alias("first_counters")));
extern EXPORTED THREAD_LOCAL ptrdiff_t __memprof_field_thread_offset_v1
    __attribute__((alias("thread_offset_bytes")));

/* A region is one thread's counters. */
static struct region {
    _Atomic(uint64_t *) counters; /* plane 0 */
    _Atomic bool is_taken;
} regions[MOST_REGIONS];
static THREAD_LOCAL struct region *own_region;

/* By context: the first index of its run for blocks of each size, or 0. */
static struct id_table runs = {.element_bytes = RUN_SIZES * sizeof(_Atomic uint32_t)};
static _Atomic uint64_t used_indexes = SLACK_INDEXES;

static uint64_t *plane_of(uint64_t *counters, int plane) {
    return counters + (ptrdiff_t)plane * MEMPROF_FIELD_INDEXES;
}

void fields_start(void) {
    shadow_end_plain_counting();
    if (fields_map)
        return;
    first_counters = plane_of(shadow_reserve(REGION_BYTES), -MEMPROF_FIELD_FIRST_PLANE);
    regions[0] = (struct region){first_counters, true};
    size_t granules = shadow_counter_count((size_t)1 << arch_address_bits());
    __atomic_store_n(&fields_map, shadow_reserve(granules * sizeof *fields_map), __ATOMIC_RELEASE);
}

void fields_attach_thread(void) {
    for (struct region *region = regions; fields_are_counted() && region < regions + MOST_REGIONS;
         region++) {
        if (region->is_taken || atomic_exchange(&region->is_taken, true))
            continue;
        uint64_t *fresh = region->counters ? NULL : shadow_try_reserve(REGION_BYTES);
        if (fresh)
            region->counters = plane_of(fresh, -MEMPROF_FIELD_FIRST_PLANE);
        own_region = region;
        if (region->counters)
            thread_offset_bytes = (char *)region->counters - (char *)first_counters;
        return;
    }
}

void fields_detach_thread(void) {
    thread_offset_bytes = 0;
    if (own_region)
        own_region->is_taken = false;
    own_region = NULL;
}

void fields_restart_after_fork(void) {
    for (struct region *region = regions; region < regions + MOST_REGIONS && region->counters;
         region++) {
        pages_discard(plane_of(region->counters, MEMPROF_FIELD_FIRST_PLANE), REGION_BYTES);
        region->is_taken = region == regions || region == own_region;
    }
}

static size_t run_length(unsigned size) {
    return ((size_t)MEMPROF_GRANULE_BYTES << size) + (size == RUN_SIZES - 1 ? SLACK_INDEXES : 0);
}

/* Returns 0 if the indexes have run out. */
static uint32_t find_run(uint32_t context_id, size_t size_bytes) {
    size_t rounded_bytes = round_up_to_power_of_two(min_u64(size_bytes, MEMPROF_FIELD_LIMIT_BYTES));
    unsigned size = floor_log2(shadow_counter_count(rounded_bytes));
    _Atomic uint32_t *known = id_table_make(&runs, context_id);
    if (!known || known[size])
        return known ? known[size] : 0;
    uint64_t first = atomic_fetch_add(&used_indexes, run_length(size));
    if (first + run_length(size) <= MEMPROF_FIELD_INDEXES)
        atomic_compare_exchange_strong(&known[size], &(uint32_t){0}, (uint32_t)first);
    return known[size];
}

void fields_begin_block(uintptr_t block, size_t size_bytes, uint32_t context_id) {
    uint32_t first = find_run(context_id, size_bytes);
    uint32_t *entry = &fields_map[block >> MEMPROF_GRANULE_SHIFT];
    for (size_t offset = 0; first && offset < min_u64(size_bytes, MOST_MAPPED_BYTES);
         offset += MEMPROF_GRANULE_BYTES)
        *entry++ = first + (uint32_t)min_u64(offset, MEMPROF_FIELD_LIMIT_BYTES);
}

void fields_end_block(uintptr_t block, size_t size_bytes) {
    libc.memset(&fields_map[block >> MEMPROF_GRANULE_SHIFT], 0,
                shadow_counter_count(min_u64(size_bytes, MOST_MAPPED_BYTES)) * sizeof *fields_map);
}

static uint64_t *counter_of(uintptr_t address, int plane) {
    uint64_t *counters = (uint64_t *)((char *)first_counters + thread_offset_bytes);
    return plane_of(counters, plane) + fields_map[address >> MEMPROF_GRANULE_SHIFT] +
           address % MEMPROF_GRANULE_BYTES;
}

void fields_count(uintptr_t start, size_t size_bytes, unsigned kinds, uint64_t block_accesses) {
    /* Whatever lies past the limit is one place. */
    uintptr_t last = start + min_u64(size_bytes, MEMPROF_FIELD_LIMIT_BYTES + 1) - 1;
    for (int is_write = 0; is_write < 2; is_write++) {
        if (kinds & (is_write ? ACCESS_WRITE : ACCESS_READ)) {
            ++*counter_of(start, MEMPROF_FIELD_START_PLANE(is_write));
            ++*counter_of(last, MEMPROF_FIELD_LAST_PLANE(is_write));
        }
    }
    *counter_of(start, MEMPROF_FIELD_TOTAL_PLANE) += block_accesses;
}

void fields_note_reallocation(uintptr_t block) {
    ++*counter_of(block, MEMPROF_FIELD_REALLOCATION_PLANE);
}

struct plane_walk {
    const struct field_sums *sums;
    const uint64_t *counters;
    int plane;
};

static void add_counter(struct offset_counts *counts, int plane, uint64_t count) {
    int is_write = plane & 1;
    if (plane == MEMPROF_FIELD_TOTAL_PLANE) {
        counts->block_accesses += count;
    } else if (plane == MEMPROF_FIELD_REALLOCATION_PLANE) {
        counts->reallocations += count;
    } else if (plane == MEMPROF_FIELD_LAST_PLANE(is_write)) {
        counts->lasts[is_write] += count;
    } else {
        counts->starts[is_write] += count;
        if (plane == MEMPROF_FIELD_START_PLANE(is_write))
            return;
        size_t width_bytes = (size_t)1 << (plane - MEMPROF_FIELD_FIRST_PLANE) / 2;
        counts[width_bytes - 1].lasts[is_write] += count;
        counts->block_accesses += count;
    }
}

void fields_add_reads(struct field_sums *sums, uintptr_t address, uint64_t count) {
    const int plane = MEMPROF_FIELD_WIDTH_PLANE(0, false);
    size_t index = fields_map[address >> MEMPROF_GRANULE_SHIFT] + address % MEMPROF_GRANULE_BYTES;
    if (!sums)
        *counter_of(address, plane) += count;
    else if (index < sums->index_count)
        add_counter(&sums->counts[index], plane, count);
}

static void add_counters(const void *start, size_t size_bytes, void *argument) {
    const struct plane_walk *walk = argument;
    const uint64_t *counter = start;
    for (size_t left = size_bytes / sizeof *counter; left > 0; left--, counter++)
        if (*counter)
            add_counter(&walk->sums->counts[counter - walk->counters], walk->plane, *counter);
}

static size_t sums_bytes(const struct field_sums *sums) {
    return (sums->index_count + MEMPROF_GRANULE_BYTES) * sizeof *sums->counts;
}

bool fields_sum(struct field_sums *sums) {
    sums->index_count = min_u64(used_indexes, MEMPROF_FIELD_INDEXES);
    sums->counts = pages_map(sums_bytes(sums));
    for (size_t index = 0; sums->counts && index < MOST_REGIONS; index++) {
        uint64_t *counters = regions[index].counters;
        for (int plane = MEMPROF_FIELD_FIRST_PLANE;
             counters && plane < MEMPROF_FIELD_FIRST_PLANE + MEMPROF_FIELD_PLANES; plane++) {
            struct plane_walk walk = {sums, plane_of(counters, plane), plane};
            pages_visit_touched(walk.counters + SLACK_INDEXES,
                                (sums->index_count - SLACK_INDEXES) * sizeof *counters,
                                add_counters, &walk);
        }
    }
    return sums->counts;
}

void fields_release(struct field_sums *sums) {
    pages_unmap(sums->counts, sums_bytes(sums));
}

static void add_counts(struct offset_counts *into, const struct offset_counts *from) {
    for (int is_write = 0; is_write < 2; is_write++) {
        into->starts[is_write] += from->starts[is_write];
        into->lasts[is_write] += from->lasts[is_write];
    }
    into->block_accesses += from->block_accesses;
    into->reallocations += from->reallocations;
}

size_t fields_of_context(const struct field_sums *sums, uint32_t context_id,
                         struct offset_counts *counts) {
    const _Atomic uint32_t *known = id_table_find(&runs, context_id);
    size_t offset_count = 0;
    for (unsigned size = 0; known && size < RUN_SIZES; size++) {
        size_t first = known[size];
        if (!first || first + run_length(size) > sums->index_count)
            continue;
        for (; offset_count < min_u64(run_length(size), MEMPROF_FIELD_LIMIT_BYTES + 1);
             offset_count++)
            counts[offset_count] = (struct offset_counts){0};
        for (size_t offset = 0; offset < run_length(size); offset++)
            add_counts(&counts[min_u64(offset, MEMPROF_FIELD_LIMIT_BYTES)],
                       &sums->counts[first + offset]);
    }
    return offset_count;
}
