#include "dump/snapshot.h"

#include "base/messages.h"
#include "base/mode.h"
#include "base/pages.h"
#include "context/labels.h"
#include "record/recorder.h"
#include "record/sources.h"

const struct mib *snapshot_mib(const struct snapshot *snapshot, uint32_t id) {
    uint32_t index = snapshot->copy_indexes[id];
    return index ? &snapshot->copies[index].mib : mib_cache_evicted(&ledger_cache, id);
}

void snapshot_prefetch_after(const struct snapshot *snapshot, uint32_t id) {
    enum { DISTANCE = 8 };
    if (snapshot->context_count - id >= DISTANCE)
        mib_prefetch(snapshot_mib(snapshot, id + DISTANCE));
}

struct context_copy *snapshot_writable_context(struct snapshot *snapshot, uint32_t id) {
    uint32_t *index = &snapshot->copy_indexes[id];
    if (!*index) {
        *index = ++snapshot->copy_count;
        snapshot->copies[*index].mib = *mib_cache_evicted(&ledger_cache, id);
    }
    return &snapshot->copies[*index];
}

struct live_tally {
    struct snapshot *snapshot;
    uint64_t now_ticks;
    struct estimate *estimates; /* by id; NULL unless blocks are sampled */
};

static void add_live_block(const struct block *block, uint64_t accesses, void *argument) {
    const struct live_tally *tally = argument;
    INVARIANT(block->context_id <= tally->snapshot->context_count);
    /* It has not been freed, so it has not migrated either. */
    struct mib mib =
        recorder_measure(block, accesses, tally->now_ticks, block->record->size_and_cpu);
    struct context_copy *copy = snapshot_writable_context(tally->snapshot, block->context_id);
    mib_merge(&copy->mib, &mib);
    copy->details.live_blocks++;
    copy->details.live_bytes += block->size_bytes;
    if (tally->estimates) {
        struct estimate *estimate = &tally->estimates[block->context_id];
        double weight = ledger_weight(block->context_id, block->size_bytes);
        estimate_add(estimate, &mib, weight);
        estimate->live_blocks += weight;
        estimate->live_bytes += weight * (double)block->size_bytes;
    }
}

static void apply_estimate(struct context_copy *copy, const struct estimate *estimate,
                           uint32_t id) {
    double dither = sampler_dither(id);
    copy->details.samples = copy->mib.allocations;
    copy->details.sampled_accesses = copy->mib.accesses;
    estimate_apply(estimate, &copy->mib, dither);
    copy->details.live_blocks = estimate_round(estimate->live_blocks, dither);
    copy->details.live_bytes = estimate_round(estimate->live_bytes, dither);
}

static void add_blocks(struct snapshot *snapshot, struct estimate *estimates) {
    batches_flush(&ledger_cache);
    mib_cache_freeze(&ledger_cache);
    for (uint32_t id = 1; id <= snapshot->context_count; id++) {
        const struct mib *resident = mib_cache_resident(&ledger_cache, id);
        if (resident->allocations > 0)
            mib_merge(&snapshot_writable_context(snapshot, id)->mib, resident);
        if (estimates)
            estimates[id] = ledger_estimate(id);
    }
    struct live_tally tally = {snapshot, clock_ticks(), estimates};
    sources_walk_live_blocks(&(struct live_walk){add_live_block, &tally, true});
    /* An estimate can be empty because there was no memory for it. */
    for (uint32_t id = 1; estimates && id <= snapshot->context_count; id++)
        if (snapshot_mib(snapshot, id)->allocations > 0 && estimates[id].allocations >= 1)
            apply_estimate(snapshot_writable_context(snapshot, id), &estimates[id], id);
}

/* The peak is the highest that was counted, unless it is now. */
static void add_peak(struct snapshot *snapshot) {
    uint64_t live_bytes = 0;
    for (uint32_t id = snapshot->first_own_id; id <= snapshot->context_count; id++)
        live_bytes += snapshot_details(snapshot, id)->live_bytes;
    bool is_now = live_bytes >= peak_total_bytes();
    for (uint32_t id = snapshot->first_own_id; id <= snapshot->context_count; id++) {
        uint64_t peak_bytes =
            is_now ? snapshot_details(snapshot, id)->live_bytes : peak_bytes_of(id);
        if (peak_bytes > 0)
            snapshot_writable_context(snapshot, id)->details.peak_bytes = peak_bytes;
    }
}

static size_t bytes_by_id(const struct snapshot *snapshot, size_t element_bytes) {
    return ((size_t)snapshot->context_count + 1) * element_bytes;
}

bool snapshot_take(struct snapshot *snapshot) {
    ledger_visit_locks(lock_visit_acquire);
    snapshot->context_count = contexts_count();
    snapshot->first_own_id = contexts_first_own_id;
    snapshot->last_label_set = labels_last_id();
    snapshot->copy_indexes = pages_map_dense(bytes_by_id(snapshot, sizeof(uint32_t)));
    snapshot->copies = pages_map_growing(bytes_by_id(snapshot, sizeof(struct context_copy)));
    size_t estimates_bytes = bytes_by_id(snapshot, sizeof(struct estimate));
    struct estimate *estimates = mode_has(MODE_SAMPLING) ? pages_map(estimates_bytes) : NULL;
    bool has_memory =
        snapshot->copy_indexes && snapshot->copies && (estimates || !mode_has(MODE_SAMPLING));
    if (has_memory) {
        add_blocks(snapshot, estimates);
        add_peak(snapshot);
    }
    ledger_visit_locks(lock_visit_release_if_mine);
    pages_unmap(estimates, estimates_bytes);
    snapshot->ns_per_tick = clock_measure_ns_per_tick();
    return has_memory;
}

void snapshot_release(struct snapshot *snapshot) {
    ledger_visit_locks(lock_visit_acquire);
    mib_cache_thaw(&ledger_cache, contexts_count());
    ledger_visit_locks(lock_visit_release_if_mine);
    pages_unmap(snapshot->copy_indexes, bytes_by_id(snapshot, sizeof(uint32_t)));
    pages_unmap(snapshot->copies, bytes_by_id(snapshot, sizeof(struct context_copy)));
    snapshot->copy_indexes = NULL;
    snapshot->copies = NULL;
}

uint64_t snapshot_time(const struct snapshot *snapshot, uint128_t ticks, double unit_ns) {
    double time = wide_to_double(ticks) * snapshot->ns_per_tick / unit_ns;
    return time < 0x1p64 ? (uint64_t)time : UINT64_MAX;
}

struct spread snapshot_lifetimes(const struct snapshot *snapshot, const struct mib *mib,
                                 double unit_ns) {
    struct spread lifetimes = {snapshot_time(snapshot, mib->lifetime_ticks, unit_ns),
                               snapshot_time(snapshot, mib->min_lifetime_ticks, unit_ns),
                               snapshot_time(snapshot, mib->max_lifetime_ticks, unit_ns)};
    lifetimes.total =
        min_u64(lifetimes.total, saturating_product(lifetimes.most, mib->allocations));
    return lifetimes;
}
