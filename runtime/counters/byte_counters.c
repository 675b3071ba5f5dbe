#include "counters/byte_counters.h"

#include "base/id_table.h"
#include "base/pages.h"
#include "counters/shadow.h"

#include <arch.h>

enum { COUNTED_BYTES = 8 };

static uint8_t *counters;
static struct id_table filled = {.element_bytes = sizeof(_Atomic bool)};

static size_t whole_bytes(void) {
    return ((size_t)1 << arch_address_bits()) / COUNTED_BYTES;
}

static size_t counter_count(size_t size_bytes) {
    return shadow_counter_count(size_bytes) * sizeof(uint64_t);
}

void byte_counters_start(void) {
    counters = shadow_reserve(whole_bytes());
    __memprof_shadow_memory_dynamic_address = counters;
    mode_add(MODE_BYTE_COUNTERS);
}

void byte_counters_restart_after_fork(void) {
    if (counters)
        pages_discard(counters, whole_bytes());
    id_table_reset(&filled);
}

void byte_counters_clear(uintptr_t block, size_t size_bytes) {
    if (counters)
        shadow_clear_slow((uint64_t *)(counters + block / COUNTED_BYTES),
                          shadow_counter_count(size_bytes));
}

struct tally {
    uint64_t total;
    bool is_full;
};

static void add_to_tally(const void *start, size_t size_bytes, void *argument) {
    struct tally *tally = argument;
    for (const uint8_t *counter = start; counter < (const uint8_t *)start + size_bytes; counter++) {
        tally->total += *counter;
        tally->is_full |= *counter == UINT8_MAX;
    }
}

static void mark_filled(uint32_t context_id) {
    _Atomic bool *mark = id_table_make(&filled, context_id);
    if (mark)
        *mark = true;
}

uint64_t byte_counters_sum(uintptr_t block, size_t size_bytes, uint32_t context_id) {
    struct tally tally = {0};
    if (counters && size_bytes > MIB)
        pages_visit_touched(counters + block / COUNTED_BYTES, counter_count(size_bytes),
                            add_to_tally, &tally);
    else if (counters)
        add_to_tally(counters + block / COUNTED_BYTES, counter_count(size_bytes), &tally);
    if (tally.is_full) {
        mark_filled(context_id);
        mark_filled(0);
    }
    return tally.total;
}

bool byte_counters_have_filled(uint32_t context_id) {
    const _Atomic bool *mark = id_table_find(&filled, context_id);
    return mark && *mark;
}

void byte_counters_add_to_fields(uintptr_t block, size_t size_bytes, struct field_sums *sums) {
    uintptr_t end = block + min_u64(size_bytes, MEMPROF_FIELD_LIMIT_BYTES);
    for (uintptr_t address = block; counters && address < end; address += COUNTED_BYTES)
        if (counters[address / COUNTED_BYTES])
            fields_add_reads(sums, address, counters[address / COUNTED_BYTES]);
}
