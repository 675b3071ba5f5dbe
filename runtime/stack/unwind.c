#include "stack/unwind.h"

#include "stack/frames.h"
#include "stack/stack_memory.h"
#include "stack/unwind_full.h"

#define WORD_BYTES sizeof(uintptr_t)

struct walk {
    struct unwind_start at;
    struct stack_window window;
};

/* A frame saves what it saves between its own stack pointer and its caller's. */
static bool read_in_frame(struct walk *walk, uintptr_t address, uintptr_t *value) {
    return address >= walk->at.stack_pointer && stack_memory_read(&walk->window, address, value);
}

/* For any rule and any memory. Returns false where the stack ends. */
static SLOW_PATH bool step_slow(struct walk *walk, frame_rule rule) {
    struct unwind_start next = walk->at;
    size_t offset = frame_rule_offset_bytes(rule);
    size_t frame_pointer_depth = frame_rule_frame_pointer_depth_bytes(rule);
    switch (frame_rule_kind(rule)) {
    case FRAME_FROM_STACK_POINTER:
        next.stack_pointer += offset;
        break;
    case FRAME_FROM_FRAME_POINTER:
        next.stack_pointer = walk->at.frame_pointer + offset;
        break;
    case FRAME_REALIGNED:
        if (!read_in_frame(walk, walk->at.frame_pointer - offset, &next.stack_pointer) ||
            !read_in_frame(walk, walk->at.frame_pointer, &next.frame_pointer))
            return false;
        break;
    default:
        return false;
    }
    uintptr_t cfa = next.stack_pointer;
    if (frame_pointer_depth && !read_in_frame(walk, cfa - frame_pointer_depth, &next.frame_pointer))
        return false;
    if (!read_in_frame(walk, cfa - frame_rule_return_depth_bytes(rule), &next.return_address))
        return false;
    walk->at = next;
    return true;
}

/* For the two common rules within the window, whose low end the stack pointer has passed. Returns
 * false, with nothing changed, in any other case. */
FAST_PATH bool step(struct unwind_start *at, frame_rule rule, uintptr_t window_high) {
    /* The rule only picks the branch, so these loads need not wait for the lookup. */
    if (LIKELY(rule == FRAME_RULE_LINKED)) {
        uintptr_t link = at->frame_pointer;
        if (UNLIKELY(link < at->stack_pointer || link > window_high - 2 * WORD_BYTES))
            return false;
        at->frame_pointer = ((const uintptr_t *)link)[0];
        at->return_address = ((const uintptr_t *)link)[1];
        at->stack_pointer = link + 2 * WORD_BYTES;
        return true;
    }
    size_t frame_bytes = frame_rule_offset_bytes(rule);
    uintptr_t cfa = at->stack_pointer + frame_bytes;
    if (frame_rule_kind(rule) != FRAME_FROM_STACK_POINTER || UNLIKELY(cfa > window_high))
        return false;
    size_t frame_pointer_depth = frame_rule_frame_pointer_depth_bytes(rule);
    if (frame_pointer_depth)
        at->frame_pointer = *(const uintptr_t *)(cfa - frame_pointer_depth);
    at->return_address = *(const uintptr_t *)(cfa - frame_rule_return_depth_bytes(rule));
    at->stack_pointer = cfa;
    return true;
}

void unwind(const struct unwind_start *start, struct stack *result) {
    struct word_map_view cache = word_map_view(&frames_by_return_address);
    struct stack_window window = stack_memory_around(start->stack_pointer - WORD_BYTES);
    struct unwind_start at = *start;
    struct stack stack = *result; /* copies, so that they stay in registers */
    for (;;) {
        frame_facts facts = word_map_view_get(cache, at.return_address);
        if (UNLIKELY(!facts)) {
            facts = frames_learn(at.return_address);
            cache = word_map_view(&frames_by_return_address);
        }
        frame_rule rule = (frame_rule)facts;
        if (!stack_append(&stack, frame_facts_id(facts)))
            break;
        if (LIKELY(step(&at, rule, window.high)))
            continue;
        if (rule == FRAME_LAST)
            break;
        if (rule == FRAME_COMPLEX) {
            unwind_full(result);
            return;
        }
        struct walk walk = {at, window};
        if (!step_slow(&walk, rule))
            break;
        at = walk.at;
        window = walk.window;
    }
    *result = stack;
}
