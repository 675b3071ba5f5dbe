#include "analysis/field_advice.h"

#include <inttypes.h>
#include <stdlib.h>

/* A member is cold if it has at most this share of the hottest one's accesses. */
#define COLD_SHARE 0.1
enum { POINTER_BYTES = 8, MOST_NAMES = 24 };

struct member {
    const char *name;
    uint64_t offset, size, alignment, accesses;
    bool is_fixed, is_hot;
};

typedef VECTOR(struct member) member_list;

struct name_list {
    char *text;
    size_t count;
};

static void add_name(struct name_list *list, const char *name) {
    if (++list->count > MOST_NAMES + 1)
        return;
    char *longer = format_text("%s%s%s", list->text ? list->text : "", list->text ? ", " : "",
                               list->count > MOST_NAMES ? "..." : name);
    free(list->text);
    list->text = longer;
}

sentences field_notes(const struct profile *profile, const struct type_use *use) {
    sentences notes = {0};
    if (use->rejected_type != NO_TYPE)
        PUSH(notes, format_text(
                        "The pointer's type, %s, is larger than the blocks.",
                        profile_string(
                            profile, field_data_type(&profile->fields, use->rejected_type)->name)));
    if (use->type == NO_TYPE)
        PUSH(notes, format_text("The type is unknown, so this is by offset; --type names one."));
    if (use->is_given)
        PUSH(notes, format_text("The type is the one given with --type."));
    if (use->has_arrays)
        PUSH(notes, format_text("Blocks whose size is a multiple of the type's are taken for "
                                "arrays, and folded onto one element."));
    if (use->has_trailing)
        PUSH(notes, format_text("Some blocks are larger than the type, and no multiple of it. It "
                                "is taken for their header; "
                                "the rest has %" PRIu64 " reads and %" PRIu64 " writes.",
                                use->trailing.counts[READS], use->trailing.counts[WRITES]));
    if (use->totals.max_size > MEMPROF_FIELD_LIMIT_BYTES)
        PUSH(notes, format_text("Not covered: offsets from %d on, where there were %" PRIu64
                                " reads and %" PRIu64 " writes.",
                                MEMPROF_FIELD_LIMIT_BYTES, use->past_limit.counts[READS],
                                use->past_limit.counts[WRITES]));
    if (use->uncovered_accesses > 0)
        PUSH(notes, format_text("Not covered: %" PRIu64 " of the %" PRIu64
                                " accesses, such as those of code that was built "
                                "without -fmemprof-fields.",
                                use->uncovered_accesses, use->totals.accesses));
    return notes;
}

static void add_unused(sentences *advice, const struct profile *profile,
                       const struct type_use *use) {
    struct name_list untouched = {0}, unread = {0};
    for (const struct field_use *at = use->fields.items; at < use->fields.items + use->fields.count;
         at++) {
        const char *name = profile_string(profile, at->field.name);
        bool is_ours = name[0] != '[' && !((at->field.flags & FIELD_IS_FIXED) && name[0] == '_');
        if (is_ours && at->field.offset < MEMPROF_FIELD_LIMIT_BYTES && at->use.counts[READS] == 0)
            add_name(at->use.counts[WRITES] == 0 ? &untouched : &unread, name);
    }
    const char *doubt = use->uncovered_accesses > 0 || part_total(use->past_limit) > 0
                            ? ", as far as is covered"
                            : "";
    if (untouched.text)
        PUSH(*advice, format_text("Never touched%s: %s.", doubt, untouched.text));
    if (unread.text)
        PUSH(*advice, format_text("Written and never read%s: %s.", doubt, unread.text));
    free(untouched.text);
    free(unread.text);
}

/* Members that overlap, as bit-fields and a union's do, move as one. */
static member_list find_members(const struct profile *profile, const struct type_use *use) {
    member_list members = {0};
    uint64_t most_accesses = 0;
    for (const struct field_use *at = use->fields.items; at < use->fields.items + use->fields.count;
         at++) {
        const struct field *field = &at->field;
        struct member *last = members.count > 0 ? &members.items[members.count - 1] : NULL;
        bool is_in_last = last && field->member_offset < last->offset + last->size;
        if (field->flags & FIELD_IS_FLEXIBLE)
            continue;
        if (!is_in_last) {
            last = APPEND(members);
            *last = (struct member){profile_string(profile, field->member), field->member_offset,
                                    .alignment = field->alignment ? field->alignment : 1,
                                    .is_fixed = field->flags & FIELD_IS_FIXED};
        }
        uint64_t end = (uint64_t)field->member_offset + field->member_size;
        last->size = end > last->offset + last->size ? end - last->offset : last->size;
        last->accesses = part_total(at->member_use) > last->accesses ? part_total(at->member_use)
                                                                     : last->accesses;
        most_accesses = last->accesses > most_accesses ? last->accesses : most_accesses;
    }
    for (size_t index = 0; index < members.count; index++)
        members.items[index].is_hot =
            ratio(members.items[index].accesses, most_accesses) > COLD_SHARE;
    return members;
}

static uint64_t aligned(uint64_t offset, uint64_t alignment) {
    return (offset + alignment - 1) / alignment * alignment;
}

/* The members are in the order of their offsets. */
static uint64_t hot_lines(const member_list *members) {
    uint64_t count = 0, next_line = 0;
    for (const struct member *at = members->items; at < members->items + members->count; at++) {
        uint64_t first = at->offset / CACHE_LINE_BYTES,
                 end = aligned(at->offset + at->size, CACHE_LINE_BYTES) / CACHE_LINE_BYTES;
        if (at->is_hot && end > next_line) {
            count += end - (first > next_line ? first : next_line);
            next_line = end;
        }
    }
    return count;
}

static int compare_members(const void *first, const void *second, void *puts_hot_first) {
    const struct member *a = first, *b = second;
    if (a->is_fixed || b->is_fixed)
        return a->is_fixed != b->is_fixed ? COMPARE(b->is_fixed, a->is_fixed)
                                          : COMPARE(a->offset, b->offset);
    if (*(bool *)puts_hot_first && a->is_hot != b->is_hot)
        return COMPARE(b->is_hot, a->is_hot);
    /* Falling alignment leaves no holes; after the hot members, rising alignment fills theirs. */
    int order = COMPARE(b->alignment, a->alignment);
    return order ? (*(bool *)puts_hot_first && !a->is_hot ? -order : order)
                 : COMPARE(a->offset, b->offset);
}

struct arrangement {
    uint64_t size;
    uint64_t hot_lines;
    struct name_list kept, moved;
};

static struct arrangement arrange(const member_list *original, bool puts_hot_first, bool splits) {
    struct arrangement result = {0};
    member_list members = {0};
    for (const struct member *at = original->items; at < original->items + original->count; at++) {
        if (splits && !at->is_hot && !at->is_fixed)
            add_name(&result.moved, at->name);
        else
            PUSH(members, *at);
    }
    sort_array(members.items, members.count, sizeof *members.items, compare_members,
               &puts_hot_first);
    uint64_t alignment = splits ? POINTER_BYTES : 1;
    for (struct member *at = members.items; at < members.items + members.count; at++) {
        at->offset = aligned(result.size, at->alignment);
        result.size = at->offset + at->size;
        alignment = at->alignment > alignment ? at->alignment : alignment;
        if (!at->is_fixed)
            add_name(&result.kept, at->name);
    }
    result.size = aligned(
        splits ? aligned(result.size, POINTER_BYTES) + POINTER_BYTES : result.size, alignment);
    result.hot_lines = hot_lines(&members);
    free(members.items);
    return result;
}

static void add_arrangements(sentences *advice, const struct type_use *use,
                             const member_list *members) {
    uint64_t lines = hot_lines(members);
    struct arrangement options[] = {arrange(members, false, false), arrange(members, true, false),
                                    arrange(members, false, true)};
    const struct arrangement *order =
        &options[options[1].hot_lines < options[0].hot_lines || options[1].size <= options[0].size];
    const struct arrangement *split = &options[2];
    if (order->kept.count > 1 &&
        (order->hot_lines < lines || (order->size < use->size && order->hot_lines == lines)))
        PUSH(*advice, format_text("Reorder as %s: %u bytes become %" PRIu64
                                  ", and the hot fields lie in %" PRIu64
                                  " cache line%s instead of %" PRIu64 ".",
                                  order->kept.text, use->size, order->size, order->hot_lines,
                                  order->hot_lines == 1 ? "" : "s", lines));
    if (split->kept.text && split->moved.text && split->size * 3 <= (uint64_t)use->size * 2 &&
        split->size < order->size)
        PUSH(*advice,
             format_text("Split: keep %s, and move %s behind a pointer or into a parallel array. "
                         "The hot part is %" PRIu64 " bytes with the pointer, which saves %" PRIu64
                         " an object; 100 objects in a row take %" PRIu64
                         " cache lines instead of %" PRIu64 ".",
                         split->kept.text, split->moved.text, split->size, use->size - split->size,
                         aligned(100 * split->size, CACHE_LINE_BYTES) / CACHE_LINE_BYTES,
                         aligned(100 * (uint64_t)use->size, CACHE_LINE_BYTES) / CACHE_LINE_BYTES));
    for (size_t index = 0; index < COUNT_OF(options); index++) {
        free(options[index].kept.text);
        free(options[index].moved.text);
    }
}

sentences field_advice(const struct profile *profile, const struct type_use *use) {
    sentences advice = {0};
    if (use->type == NO_TYPE || use->totals.unmeasured_blocks > 0)
        return advice;
    add_unused(&advice, profile, use);
    member_list members = find_members(profile, use);
    if (members.count > 1 && use->totals.field_accesses > 0)
        add_arrangements(&advice, use, &members);
    free(members.items);
    return advice;
}

void sentences_free(sentences *list) {
    for (size_t index = 0; index < list->count; index++)
        free(list->items[index]);
    free((void *)list->items);
}
