#include "dump/snapshot.h"

#include "base/messages.h"
#include "base/pages.h"
#include "heap/byte_counters.h"
#include "mib/recorder.h"
#include "stack/labels.h"

struct live_walk {
    struct snapshot *snapshot;
    uint64_t now_ticks;
    struct estimate *estimates; /* by id; NULL unless blocks are sampled */
};

static void add_live_block(const struct live_block *block, void *argument) {
    const struct live_walk *walk = argument;
    INVARIANT(block->context_id <= walk->snapshot->context_count);
    /* It has not been freed, so it has not migrated either. */
    struct mib mib = recorder_measure_block(
        block, walk->now_ticks, block->record->size_and_cpu,
        byte_counters_sum(block->address, block->size_bytes, block->context_id));
    struct context_totals *totals = &walk->snapshot->contexts[block->context_id];
    mib_merge(&totals->mib, &mib);
    totals->live_blocks++;
    totals->live_bytes += block->size_bytes;
    if (walk->estimates) {
        struct estimate *estimate = &walk->estimates[block->context_id];
        double weight = recorder_weight(block->context_id, block->size_bytes);
        estimate_add(estimate, &mib, weight);
        estimate->live_blocks += weight;
        estimate->live_bytes += weight * (double)block->size_bytes;
    }
}

static void apply_estimate(struct context_totals *totals, const struct estimate *estimate,
                           uint32_t id) {
    double dither = (uint32_t)(id * 0x9e3779b9u) * 0x1p-32;
    if (estimate->allocations < 1) /* there was no memory for it */
        return;
    estimate_apply(estimate, &totals->mib, dither);
    totals->live_blocks = estimate_round(estimate->live_blocks, dither);
    totals->live_bytes = estimate_round(estimate->live_bytes, dither);
}

static void add_blocks(struct snapshot *snapshot, struct estimate *estimates) {
    batches_flush(&recorder_cache);
    for (uint32_t id = 1; id <= snapshot->context_count; id++) {
        struct mib freed = mib_cache_total(&recorder_cache, id);
        if (freed.allocations > 0)
            snapshot->contexts[id].mib = freed;
        if (estimates)
            estimates[id] = recorder_estimate(id);
    }
    heap_visit_live_blocks(add_live_block, &(struct live_walk){snapshot, clock_ticks(), estimates});
    for (uint32_t id = 1; id <= snapshot->context_count; id++) {
        struct context_totals *totals = &snapshot->contexts[id];
        if (totals->mib.allocations == 0)
            continue;
        totals->samples = totals->mib.allocations;
        if (estimates)
            apply_estimate(totals, &estimates[id], id);
    }
}

/* The peak is the highest that was counted, unless it is now. */
static void add_peak(struct snapshot *snapshot) {
    uint64_t live_bytes = 0;
    for (uint32_t id = snapshot->first_own_id; id <= snapshot->context_count; id++)
        live_bytes += snapshot->contexts[id].live_bytes;
    bool is_now = live_bytes >= peak_total_bytes();
    for (uint32_t id = snapshot->first_own_id; id <= snapshot->context_count; id++)
        snapshot->contexts[id].peak_bytes =
            is_now ? snapshot->contexts[id].live_bytes : peak_bytes_of(id);
}

static size_t contexts_bytes(const struct snapshot *snapshot) {
    return ((size_t)snapshot->context_count + 1) * sizeof *snapshot->contexts;
}

bool snapshot_take(struct snapshot *snapshot) {
    recorder_visit_locks(lock_visit_acquire);
    snapshot->context_count = contexts_count();
    snapshot->first_own_id = contexts_first_own_id;
    snapshot->contexts = pages_map_dense(contexts_bytes(snapshot));
    snapshot->last_label_set = labels_last_id();
    size_t estimates_bytes = ((size_t)snapshot->context_count + 1) * sizeof(struct estimate);
    struct estimate *estimates = sampler_interval_bytes ? pages_map(estimates_bytes) : NULL;
    if (sampler_interval_bytes && !estimates)
        snapshot_release(snapshot);
    if (snapshot->contexts) {
        add_blocks(snapshot, estimates);
        add_peak(snapshot);
    }
    recorder_visit_locks(lock_visit_release_if_mine);
    pages_unmap(estimates, estimates_bytes);
    snapshot->ns_per_tick = clock_measure_ns_per_tick();
    return snapshot->contexts;
}

void snapshot_release(struct snapshot *snapshot) {
    pages_unmap(snapshot->contexts, contexts_bytes(snapshot));
    snapshot->contexts = NULL;
}

uint64_t snapshot_time(const struct snapshot *snapshot, uint128_t ticks, double unit_ns) {
    double exact_ticks = (double)(uint64_t)(ticks >> 64) * 0x1p64 + (double)(uint64_t)ticks;
    double time = exact_ticks * snapshot->ns_per_tick / unit_ns;
    return time < 0x1p64 ? (uint64_t)time : UINT64_MAX;
}

struct spread snapshot_lifetimes(const struct snapshot *snapshot, const struct mib *mib,
                                 double unit_ns) {
    struct spread lifetimes = {snapshot_time(snapshot, mib->total_lifetime_ticks, unit_ns),
                               snapshot_time(snapshot, mib->least_lifetime_ticks, unit_ns),
                               snapshot_time(snapshot, mib->most_lifetime_ticks, unit_ns)};
    lifetimes.total =
        min_u64(lifetimes.total, saturating_product(lifetimes.most, mib->allocations));
    return lifetimes;
}
