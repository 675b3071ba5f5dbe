#include "record/estimate.h"

void estimate_add(struct estimate *estimate, const struct mib *mib, double weight) {
    double bytes = weight * (double)mib->size_bytes.total;
    estimate->allocations += weight;
    estimate->bytes += bytes;
    estimate->accesses += weight * (double)mib->accesses.total;
    estimate->density += weight * (double)mib->density.total;
    estimate->lifetime_density += weight * (double)mib->lifetime_density.total;
    estimate->migrated += weight * (double)mib->migrated;
    estimate->temporary += weight * (double)mib->temporary;
    estimate->lifetime_ticks += weight * (double)mib->most_lifetime_ticks;
    estimate->byte_ticks += bytes * (double)mib->most_lifetime_ticks;
}

uint64_t estimate_round(double value, double dither) {
    return value + dither < 0x1p64 ? (uint64_t)(value + dither) : UINT64_MAX;
}

static uint128_t round_wide(double value) {
    uint64_t high = estimate_round(value * 0x1p-64, 0);
    return (uint128_t)high << 64 | estimate_round(value - (double)high * 0x1p64, 0);
}

void estimate_apply(const struct estimate *estimate, struct mib *mib, double dither) {
    double mean_weight = estimate->allocations / (double)mib->allocations;
    mib->allocations = estimate_round(estimate->allocations, dither);
    mib->size_bytes.total = estimate_round(estimate->bytes, dither);
    mib->accesses.total = estimate_round(estimate->accesses, dither);
    mib->density.total = estimate_round(estimate->density, dither);
    mib->lifetime_density.total = estimate_round(estimate->lifetime_density, dither);
    mib->migrated = estimate_round(estimate->migrated, dither);
    mib->temporary = estimate_round(estimate->temporary, dither);
    /* The mean lifetime must stay below the longest, whichever way the count was rounded. */
    mib->total_lifetime_ticks =
        round_wide(estimate->lifetime_ticks / estimate->allocations * (double)mib->allocations);
    mib->byte_ticks = round_wide(estimate->byte_ticks);
    mib->lifetime_overlaps = estimate_round(mean_weight * (double)mib->lifetime_overlaps, dither);
    mib->same_allocation_cpu =
        estimate_round(mean_weight * (double)mib->same_allocation_cpu, dither);
    mib->same_free_cpu = estimate_round(mean_weight * (double)mib->same_free_cpu, dither);
}
