#include "dump/raw_records.h"

#include "context/contexts.h"
#include "counters/byte_counters.h"
#include "dump/offsets.h"

static uint32_t narrow(uint64_t value) {
    return (uint32_t)min_u64(value, UINT32_MAX);
}

static uint32_t timestamp_ms(const struct snapshot *snapshot, uint64_t ticks) {
    uint64_t elapsed_ticks = max_u64(ticks, snapshot->start_ticks) - snapshot->start_ticks;
    return narrow(snapshot_time(snapshot, elapsed_ticks, MILLISECOND_NS));
}

struct memprof_raw_mib raw_mib_of(const struct snapshot *snapshot, uint32_t id) {
    const struct mib *mib = snapshot_mib(snapshot, id);
    struct spread lifetimes = snapshot_lifetimes(snapshot, mib, MILLISECOND_NS);
    return (struct memprof_raw_mib){
        .stack_id = id,
        .allocations = narrow(mib->allocations),
        .total_accesses = mib->accesses.total,
        .least_accesses = mib->accesses.least,
        .most_accesses = mib->accesses.most,
        .total_bytes = mib->size_bytes.total,
        .least_bytes = narrow(mib->size_bytes.least),
        .most_bytes = narrow(mib->size_bytes.most),
        .allocated_time = timestamp_ms(snapshot, mib->latest.allocated_ticks),
        .freed_time = timestamp_ms(snapshot, mib->latest.freed_ticks),
        .total_lifetime = lifetimes.total,
        .least_lifetime = narrow(lifetimes.least),
        .most_lifetime = narrow(lifetimes.most),
        .allocated_cpu = mib->latest.allocated_cpu,
        .freed_cpu = mib->latest.freed_cpu,
        .migrated = narrow(mib->migrated),
        .lifetime_overlaps = narrow(mib->lifetime_overlaps),
        .same_allocation_cpu = narrow(mib->same_allocation_cpu),
        .same_free_cpu = narrow(mib->same_free_cpu),
        .total_density = mib->density.total,
        .least_density = narrow(mib->density.least),
        .most_density = narrow(mib->density.most),
        .total_lifetime_density = mib->lifetime_density.total,
        .least_lifetime_density = narrow(mib->lifetime_density.least),
        .most_lifetime_density = narrow(mib->lifetime_density.most),
        .histogram_buckets = offsets_histogram_length(snapshot, id),
    };
}

/* Another thread may set one between measuring a record and writing it, so packed, they must stay
 * within one byte. */
static uint64_t context_flags(uint32_t id) {
    return (contexts_get(id)->is_cut ? MEMPROF_RAW_CONTEXT_CUT : 0) |
           (byte_counters_have_filled(id) ? MEMPROF_RAW_CONTEXT_LOWER_BOUND : 0);
}

static struct memprof_raw_context raw_context_of(const struct snapshot *snapshot, uint32_t id) {
    const struct mib *mib = snapshot_mib(snapshot, id);
    const struct context_details *details = snapshot_details(snapshot, id);
    struct spread lifetimes = snapshot_lifetimes(snapshot, mib, MICROSECOND_NS);
    return (struct memprof_raw_context){
        .stack_id = id,
        .flags = context_flags(id),
        .allocations = mib->allocations,
        .least_bytes = mib->size_bytes.least,
        .most_bytes = mib->size_bytes.most,
        .total_lifetime_us = lifetimes.total,
        .least_lifetime_us = lifetimes.least,
        .most_lifetime_us = lifetimes.most,
        .byte_ms = snapshot_time(snapshot, mib->byte_ticks, MILLISECOND_NS),
        .migrated = mib->migrated,
        .live_blocks = details->live_blocks,
        .live_bytes = details->live_bytes,
        .peak_bytes = details->peak_bytes,
        .temporary = mib->temporary,
        .samples = details->samples ? details->samples : mib->allocations,
        .label_set = contexts_get(id)->label_set,
        .field_accesses = details->field_accesses,
        .reallocations = details->reallocations,
    };
}

size_t raw_pack_context(const struct snapshot *snapshot, uint32_t id,
                        uint8_t packed[PACKED_CONTEXT_MAX_BYTES]) {
    union {
        struct memprof_raw_context record;
        uint64_t words[sizeof(struct memprof_raw_context) / sizeof(uint64_t)];
    } context = {raw_context_of(snapshot, id)};
    size_t size_bytes = 0;
    for (size_t index = 0; index < COUNT_OF(context.words); index++) {
        uint64_t word = context.words[index];
        for (; word >= 0x80; word >>= 7)
            packed[size_bytes++] = (uint8_t)(word | 0x80);
        packed[size_bytes++] = (uint8_t)word;
    }
    return size_bytes;
}

struct memprof_raw_inherited raw_inherited_of(const struct snapshot *snapshot, uint32_t id) {
    const struct mib *mib = snapshot_mib(snapshot, id);
    const struct context_details *details = snapshot_details(snapshot, id);
    return (struct memprof_raw_inherited){id,
                                          context_flags(id),
                                          mib->accesses.total,
                                          contexts_get(id)->label_set,
                                          details->field_accesses,
                                          details->reallocations};
}
