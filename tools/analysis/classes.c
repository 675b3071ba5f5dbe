#include "analysis/classes.h"

#include "base/ranking.h"
#include "profile/names.h"

#include <stdlib.h>

#define HOT_SHARE_OF_ACCESSES 0.9
#define COLD_SHARE_OF_DENSITY 0.1
#define COLD_SHARE_OF_RUN 0.1

const char *const class_names[CLASS_COUNT] = {"hot", "ordinary", "cold", "unmeasured", "mixed"};

struct hot_set {
    double least_density;
    double density;
};

/* Whether a low count of accesses means that the program left the blocks alone. */
static bool context_is_measured(const struct profile *profile, uint32_t context) {
    const struct totals *totals = &profile->totals.items[context];
    if (totals->unmeasured_blocks > 0 || totals->accesses > 0)
        return totals->unmeasured_blocks == 0;
    /* libc keeps most of what it allocates, such as a stream's buffer, to itself. */
    struct stack stack = profile_stack(profile, context);
    if (stack.site_count == 0)
        return true;
    const struct module *leaf =
        &profile->modules.items[profile->places.items[stack.sites[0]].module];
    return !leaf->is_system || name_is_cxx_library(profile_string(profile, leaf->path));
}

static struct hot_set find_hot_set(const struct profile *profile) {
    ranking densest = {0};
    uint64_t all_accesses = 0;
    for (size_t context = 0; context < profile->totals.count; context++) {
        const struct totals *totals = &profile->totals.items[context];
        if (totals->accesses > 0 && totals->bytes > 0) {
            PUSH(densest, {ranking_key_of(totals_accesses_per_byte(totals)), context});
            all_accesses = capped_sum(all_accesses, totals->accesses);
        }
    }
    ranking_sort(&densest);

    struct hot_set hot = {0};
    uint64_t accesses = 0, bytes = 0;
    for (size_t index = 0; index < densest.count; index++) {
        const struct totals *next = &profile->totals.items[densest.items[index].item];
        double density = totals_accesses_per_byte(next);
        double share = ratio(accesses, all_accesses);
        /* Merely filling a large block takes many accesses, and does not make it hot. */
        bool is_barely_used =
            share >= 0.5 && density < 1 && density <= hot.density * COLD_SHARE_OF_DENSITY;
        if (density != hot.least_density && (share >= HOT_SHARE_OF_ACCESSES || is_barely_used))
            break;
        accesses = capped_sum(accesses, next->accesses);
        bytes = capped_sum(bytes, next->bytes);
        hot = (struct hot_set){density, ratio(accesses, bytes)};
    }
    free(densest.items);
    return hot;
}

uint8_t *classes_assign(const struct profile *profile) {
    struct hot_set hot = find_hot_set(profile);
    double long_life_ms =
        COLD_SHARE_OF_RUN * ratio(profile_duration_ns(profile), profile->runs.count) / 1e6;
    uint8_t *classes = zeroed_array(profile->totals.count, sizeof *classes);
    for (uint32_t context = 0; context < profile_context_count(profile); context++) {
        const struct totals *totals = &profile->totals.items[context];
        double density = totals_accesses_per_byte(totals);
        if (density > 0 && density >= hot.least_density)
            classes[context] = CLASS_HOT;
        else if (!context_is_measured(profile, context))
            classes[context] = CLASS_UNMEASURED;
        else if (totals->bytes > 0 && density <= hot.density * COLD_SHARE_OF_DENSITY &&
                 ratio(totals->byte_ms, totals->bytes) >= long_life_ms)
            classes[context] = CLASS_COLD;
        else
            classes[context] = CLASS_ORDINARY;
    }
    return classes;
}
