#include "stack/unwind.h"

#include "stack/frames.h"
#include "stack/stack_memory.h"
#include "stack/unwind_full.h"

#define WORD_BYTES sizeof(uintptr_t)

struct walk {
    struct unwind_start at;
    struct stack_window window;
    struct unwind_log *log;          /* NULL if none is wanted, or it cannot be whole */
    uintptr_t frame_pointer_address; /* where it was last read from; kept only with a log */
};

static void log_read(struct walk *walk, uintptr_t address, uintptr_t value) {
    struct unwind_log *log = walk->log;
    if (!log)
        return;
    const struct unwind_read *last =
        log->single_count ? &log->singles[log->single_count - 1] : NULL;
    bool is_own = address >= stack_memory_own.low && address < stack_memory_own.high;
    if (is_own && last && (uintptr_t)last->address == address + WORD_BYTES &&
        log->pair_count < UNWIND_LOG_PAIRS) {
        log->pair_addresses[log->pair_count] = (const void *)address;
        log->pairs[log->pair_count++] = (word_pair){value, last->value};
        log->single_count--;
    } else if (is_own && log->single_count < UNWIND_LOG_SINGLES) {
        log->singles[log->single_count++] = (struct unwind_read){(const uintptr_t *)address, value};
    } else {
        walk->log = NULL;
    }
}

/* Most frames without a frame pointer keep something else in its register, which must not count. */
static uintptr_t use_frame_pointer(struct walk *walk) {
    if (walk->frame_pointer_address)
        log_read(walk, walk->frame_pointer_address, walk->at.frame_pointer);
    else if (walk->log)
        walk->log->uses_first_frame_pointer = true;
    return walk->at.frame_pointer;
}

/* A frame saves what it saves between its own stack pointer and its caller's. */
static bool read_in_frame(struct walk *walk, uintptr_t address, uintptr_t *value) {
    return address >= walk->at.stack_pointer && stack_memory_read(&walk->window, address, value);
}

/* For any rule with a caller, and any memory. Returns false if the frame makes no sense. */
static bool step_slow(struct walk *walk, frame_rule rule) {
    size_t offset = frame_rule_offset_bytes(rule);
    uintptr_t cfa = walk->at.stack_pointer + offset;
    uintptr_t saved_at = 0;
    if (frame_rule_kind(rule) == FRAME_FROM_FRAME_POINTER) {
        cfa = use_frame_pointer(walk) + offset;
    } else if (frame_rule_kind(rule) == FRAME_REALIGNED) {
        saved_at = use_frame_pointer(walk);
        if (!read_in_frame(walk, saved_at - offset, &cfa))
            return false;
        log_read(walk, saved_at - offset, cfa);
    }
    if (frame_rule_frame_pointer_depth_bytes(rule))
        saved_at = cfa - frame_rule_frame_pointer_depth_bytes(rule);

    uintptr_t return_at = cfa - frame_rule_return_depth_bytes(rule);
    if ((saved_at && !read_in_frame(walk, saved_at, &walk->at.frame_pointer)) ||
        !read_in_frame(walk, return_at, &walk->at.return_address))
        return false;
    log_read(walk, return_at, walk->at.return_address);
    walk->at.return_address = arch_plain_return_address(walk->at.return_address);
    if (saved_at)
        walk->frame_pointer_address = saved_at;
    walk->at.stack_pointer = cfa;
    return true;
}

/* Follows the common rules for as long as each frame is in the cache and within
 * the window, whose low end the stack pointer has passed. It calls nothing, so that its state stays
 * in registers. Returns the facts of the frame at which it stopped, or 0 if it did not find them.
 */
FAST_PATH frame_facts walk_common_frames(struct walk *walk, struct stack *stack) {
    struct word_map_view cache = word_map_view(&frames_by_return_address);
    struct unwind_start at = walk->at;
    uintptr_t last_link = walk->window.high - 2 * WORD_BYTES;
    uint32_t *next_id = stack->frame_ids + stack->depth;
    const uint32_t *end = stack->frame_ids + stack->capacity;
    uint64_t hash = stack->hash;
    frame_facts facts = 0;
    for (; LIKELY(next_id != end); facts = 0) {
        facts = word_map_view_get(cache, at.return_address);
        frame_rule rule = (frame_rule)facts;
        /* The rule only picks the branch, so these loads need not wait for the lookup. */
        if (LIKELY(rule == FRAME_RULE_LINKED)) {
            uintptr_t link = at.frame_pointer;
            if (UNLIKELY(link < at.stack_pointer || link > last_link))
                break;
            at.frame_pointer = ((const uintptr_t *)link)[0];
            at.return_address = ((const uintptr_t *)link)[1];
            at.stack_pointer = link + 2 * WORD_BYTES;
        } else {
            uintptr_t cfa = at.stack_pointer + frame_rule_offset_bytes(rule);
            if (frame_rule_kind(rule) == FRAME_FROM_FRAME_POINTER &&
                at.frame_pointer >= at.stack_pointer && at.frame_pointer <= last_link &&
                frame_rule_saves_above_frame_pointer(rule))
                cfa = at.frame_pointer + frame_rule_offset_bytes(rule);
            else if (frame_rule_kind(rule) != FRAME_FROM_STACK_POINTER)
                break;
            if (UNLIKELY(cfa - 2 * WORD_BYTES > last_link))
                break;
            size_t frame_pointer_depth = frame_rule_frame_pointer_depth_bytes(rule);
            if (frame_pointer_depth)
                at.frame_pointer = *(const uintptr_t *)(cfa - frame_pointer_depth);
            at.return_address = *(const uintptr_t *)(cfa - frame_rule_return_depth_bytes(rule));
            at.stack_pointer = cfa;
        }
        at.return_address = arch_plain_return_address(at.return_address);
        uint32_t id = frame_facts_id(facts);
        if (LIKELY(id)) {
            *next_id++ = id;
            hash = stack_hash_with(hash, id);
        }
    }
    walk->at = at;
    stack->depth = (uint32_t)(next_id - stack->frame_ids);
    stack->hash = hash;
    return facts;
}

/* Returns whether the walk came to a proper end: the depth limit, or a module's outermost frame. */
static SLOW_PATH bool unwind_slow(struct walk *walk, struct stack *stack, uint64_t first_hash) {
    for (;;) {
        frame_facts facts = frames_look_up(walk->at.return_address);
        frame_rule rule = (frame_rule)facts;
        if (!stack_append(stack, frame_facts_id(facts)) || rule == FRAME_LAST)
            return word_map_get(&frames_by_return_address, walk->at.return_address);
        if (rule == FRAME_COMPLEX) {
            stack->depth = 0;
            stack->hash = first_hash;
            unwind_full(stack);
            return false;
        }
        if (!step_slow(walk, rule))
            return false;
        if (!walk->log)
            walk_common_frames(walk, stack);
    }
}

FAST_PATH struct walk begin_walk(const struct unwind_start *start, struct unwind_log *log) {
    return (struct walk){*start, stack_memory_around(start->stack_pointer - WORD_BYTES), log, 0};
}

void unwind(const struct unwind_start *start, struct stack *stack) {
    struct walk walk = begin_walk(start, NULL);
    uint64_t first_hash = stack->hash;
    frame_facts facts = walk_common_frames(&walk, stack);
    if (LIKELY((frame_rule)facts == FRAME_LAST))
        stack_append(stack, frame_facts_id(facts));
    else
        unwind_slow(&walk, stack, first_hash);
}

bool unwind_with_log(const struct unwind_start *start, struct stack *stack,
                     struct unwind_log *log) {
    log->pair_count = log->single_count = 0;
    log->uses_first_frame_pointer = false;
    struct walk walk = begin_walk(start, log);
    bool is_whole = unwind_slow(&walk, stack, stack->hash) && walk.log;
    for (; log->pair_count % UNWIND_LOG_STEP != 0; log->pair_count++) {
        log->pair_addresses[log->pair_count] = log->pair_addresses[log->pair_count - 1];
        log->pairs[log->pair_count] = log->pairs[log->pair_count - 1];
    }
    return is_whole;
}
