#include "analysis/report.h"

#include "base/ranking.h"

#include <stdlib.h>

const char *const grouping_names[GROUPING_COUNT] = {"context", "site", "function"};

static uint64_t fingerprint_with(uint64_t fingerprint, uint64_t value) {
    fingerprint = (fingerprint ^ value) * 0x9e3779b97f4a7c15;
    return fingerprint ^ fingerprint >> 32;
}

static uint64_t fingerprint_frame(const struct profile *profile, const struct frame *frame,
                                  bool has_position) {
    uint64_t fingerprint = has_position ? (uint64_t)frame->line << 32 | frame->column : 0;
    const struct function *function = profile_function(profile, frame->function);
    for (const char *next = profile_string(profile, function->symbol); *next; next++)
        fingerprint = fingerprint_with(fingerprint, (unsigned char)*next);
    return fingerprint_with(fingerprint, function->first_line);
}

static uint64_t *fingerprint_sites(const struct profile *profile) {
    uint64_t *fingerprints = zeroed_array(profile->places.count, sizeof *fingerprints);
    for (uint32_t id = 0; id < profile->places.count; id++) {
        struct site site = profile_site(profile, id);
        for (uint32_t index = 0; index < site.frame_count; index++)
            fingerprints[id] = fingerprint_with(
                fingerprints[id], fingerprint_frame(profile, &site.frames[index], true));
    }
    return fingerprints;
}

static void fingerprint_contexts(struct report *report) {
    uint64_t *sites = fingerprint_sites(report->profile);
    for (struct row *row = report->rows.items; row < report->rows.items + report->rows.count;
         row++) {
        struct stack stack = profile_stack(report->profile, row->context);
        row->fingerprint = stack.is_cut;
        for (uint32_t depth = 0; depth < stack.site_count; depth++)
            row->fingerprint = fingerprint_with(row->fingerprint, sites[stack.sites[depth]]);
    }
    free(sites);
}

static struct stack_entry innermost_own_frame(const struct profile *profile, uint32_t context) {
    struct stack stack = profile_stack(profile, context);
    for (uint32_t depth = 0; depth < stack.site_count; depth++) {
        struct site site = profile_site(profile, stack.sites[depth]);
        for (uint32_t index = 0; index < site.frame_count; index++)
            if (!frame_is_library(profile, stack.sites[depth], &site.frames[index]))
                return (struct stack_entry){.frame = &site.frames[index],
                                            .site = stack.sites[depth]};
    }
    if (stack.site_count == 0)
        return (struct stack_entry){0};
    return (struct stack_entry){profile_site(profile, stack.sites[0]).frames, stack.sites[0], 0,
                                true};
}

/* Replaces the rows, which are contexts, with groups of them. */
static void group_rows(struct report *report) {
    const struct profile *profile = report->profile;
    bool is_by_site = report->query.grouping == GROUP_SITE;
    struct interner keys = {0};
    for (size_t index = 0; index < report->rows.count; index++) {
        struct row member = report->rows.items[index];
        struct stack_entry entry = innermost_own_frame(profile, member.context);
        struct frame key = {.function = UINT32_MAX};
        if (entry.frame)
            key = is_by_site ? *entry.frame : (struct frame){.function = entry.frame->function};
        if (entry.frame && is_by_site && key.line == 0) /* only its address tells the call apart */
            key.column = entry.site;

        uint32_t id = intern(&keys, &key, sizeof key);
        enum class class = report->classes[member.context];
        if (id == report->groups.count) {
            PUSH(report->groups, {.entry = entry, .class = class});
            uint64_t fingerprint =
                entry.frame ? fingerprint_frame(profile, entry.frame, is_by_site) : 0;
            report->rows.items[id] = (struct row){0, fingerprint, member.context, id};
        }
        struct group *group = &report->groups.items[id];
        totals_add(&group->totals, &profile->totals.items[member.context]);
        group->context_count++;
        group->class = group->class == class ? class : CLASS_MIXED;
        report->rows.items[id].amount = capped_sum(report->rows.items[id].amount, member.amount);
    }
    report->rows.count = report->groups.count;
    interner_free(&keys);
}

static void sort_rows(struct report *report) {
    const struct row *rows = report->rows.items;
    ranking order = {0};
    for (size_t index = 0; index < report->rows.count; index++)
        PUSH(order, {rows[index].fingerprint, index});
    ranking_sort(&order);
    for (size_t index = 0; index < order.count; index++)
        order.items[index].key = rows[order.items[index].item].amount;
    ranking_sort(&order);
    report->rows.items = resize_array(NULL, report->rows.capacity, sizeof *rows);
    for (size_t index = 0; index < order.count; index++)
        report->rows.items[index] = rows[order.items[index].item];
    free((void *)rows);
    free(order.items);
}

struct report report_make(const struct profile *profile, const struct query *query) {
    const char *obstacle = view_obstacle(query->view, profile);
    if (obstacle)
        fail("this profile has no view '%s': %s", query->view->name, obstacle);
    struct report report = {profile, *query, .classes = classes_assign(profile)};
    bool *passes = filter_apply(&query->filter, profile);
    for (uint32_t context = 0; context < profile_context_count(profile); context++) {
        uint64_t amount = view_amount(query->view, profile, report.classes, context);
        if (passes[context] && (amount > 0 || query->keeps_all)) {
            PUSH(report.rows, {.amount = amount, .context = context});
            report.amount = capped_sum(report.amount, amount);
        }
    }
    free(passes);
    if (query->grouping != GROUP_CONTEXT)
        group_rows(&report);
    else if (report.rows.count > 0)
        fingerprint_contexts(&report);
    sort_rows(&report);
    return report;
}

void report_free(struct report *report) {
    free(report->classes);
    free(report->rows.items);
    free(report->groups.items);
}

struct group report_row(const struct report *report, const struct row *row) {
    if (report->query.grouping != GROUP_CONTEXT)
        return report->groups.items[row->group];
    return (struct group){report->profile->totals.items[row->context], .context_count = 1,
                          .class = report->classes[row->context]};
}

struct frame report_group_frame(const struct report *report, struct stack_entry entry) {
    const struct function *function = profile_function(report->profile, entry.frame->function);
    return report->query.grouping == GROUP_FUNCTION
               ? (struct frame){entry.frame->function, function->file, function->first_line, 0}
               : *entry.frame;
}
