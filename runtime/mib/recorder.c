#include "mib/recorder.h"

struct mib_cache recorder_cache;
THREAD_LOCAL uint64_t recorder_latest_ticks;

/* By context id; each is guarded by the lock of its context's set. */
static struct id_table estimates = {.element_bytes = sizeof(struct estimate)};

/* The loader allocates before the options are read, and all of that is recorded. */
static uint32_t first_sampled_id;

void recorder_start_sampling(uint64_t interval_bytes, uint64_t seed) {
    first_sampled_id = contexts_renew();
    sampler_start(interval_bytes, seed);
}

void recorder_restart_after_fork(void) {
    mib_cache_clear(&recorder_cache);
    id_table_reset(&estimates);
    contexts_first_own_id = contexts_renew();
    fields_restart_after_fork();
    peak_restart_after_fork();
    sampler_restart_after_fork();
}

double recorder_weight(uint32_t context_id, size_t size_bytes) {
    return context_id >= first_sampled_id ? sampler_weight(size_bytes) : 1;
}

size_t recorder_estimate_bytes(uint32_t context_id, size_t size_bytes) {
    /* The peak's sums are signed, and must not overflow at any interval. */
    return min_u64(
        estimate_round(recorder_weight(context_id, size_bytes) * (double)size_bytes, 0.5),
        (uint64_t)1 << 52);
}

struct estimate recorder_estimate(uint32_t context_id) {
    const struct estimate *estimate = id_table_find(&estimates, context_id);
    return estimate ? *estimate : (struct estimate){0};
}

bool recorder_end_sample(const struct live_block *block) {
    struct estimate *estimate = id_table_make(&estimates, block->context_id);
    recorder_cache.lost_allocations += !estimate;
    return recorder_end_weighted(block,
                                 recorder_estimate_bytes(block->context_id, block->size_bytes),
                                 estimate, recorder_weight(block->context_id, block->size_bytes));
}

void recorder_visit_locks(lock_visitor *visit) {
    contexts_visit_locks(visit);
    mib_cache_visit_locks(&recorder_cache, contexts_count(), visit);
}
