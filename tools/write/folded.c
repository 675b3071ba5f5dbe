/* A line for each stack of functions: their names from the root, with semicolons between, then a
 * space and the amount. */
#include "base/text.h"
#include "write/exports.h"

#include <inttypes.h>
#include <stdlib.h>

struct line {
    uint64_t amount;
    uint32_t context;
};

static char *folded_name(const struct profile *profile, uint32_t function) {
    char *name = text_copy_valid(profile_function_name(profile, function));
    for (char *next = name; *next; next++)
        if (*next == ';' || (unsigned char)*next < ' ')
            *next = *next == ';' ? ':' : '?';
    return name;
}

static void write_line(FILE *stream, const struct report *report, struct line line, char **names,
                       stack_entries *entries) {
    stack_expand(report->profile, line.context, entries);
    if (entries->count == 0)
        fputs(PROFILE_EMPTY_STACK_NAME " ", stream);
    else if (profile_stack(report->profile, line.context).is_cut)
        fputs(PROFILE_CUT_STACK_NAME ";", stream);
    for (size_t depth = entries->count; depth-- > 0;) {
        uint32_t function = entries->items[depth].frame->function;
        if (!names[function])
            names[function] = folded_name(report->profile, function);
        fputs_unlocked(names[function], stream);
        putc_unlocked(depth > 0 ? ';' : ' ', stream);
    }
    fprintf(stream, "%" PRIu64 "\n",
            view_shown_amount(report->query.view, report->profile, line.amount));
}

void folded_write(const struct output_file *file, const struct report *report) {
    const struct profile *profile = report->profile;
    struct interner stacks = {0};
    VECTOR(struct line) lines = {0};
    VECTOR(string_id) key = {0};
    stack_entries entries = {0};
    for (size_t index = 0; index < report->rows.count && report->rows.items[index].amount > 0;
         index++) {
        progress_show("folding stacks", index, report->rows.count);
        const struct row *row = &report->rows.items[index];
        stack_expand(profile, row->context, &entries);
        key.count = 0;
        PUSH(key, entries.count > 0 && profile_stack(profile, row->context).is_cut);
        for (size_t depth = 0; depth < entries.count; depth++)
            PUSH(key, profile->function_names.items[entries.items[depth].frame->function]);
        uint32_t id = intern(&stacks, key.items, key.count * sizeof *key.items);
        if (id == lines.count)
            PUSH(lines, {0, row->context});
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): each id has been given a line
        lines.items[id].amount = capped_sum(lines.items[id].amount, row->amount);
    }
    progress_clear();

    char **names = zeroed_array(profile->function_names.count, sizeof *names);
    for (size_t index = 0; index < lines.count; index++)
        write_line(file->stream, report, lines.items[index], names, &entries);
    for (size_t function = 0; function < profile->function_names.count; function++)
        free(names[function]);
    free((void *)names);
    free(entries.items);
    free(key.items);
    free(lines.items);
    interner_free(&stacks);
}
