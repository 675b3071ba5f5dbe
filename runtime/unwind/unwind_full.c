#include "unwind/unwind_full.h"

#include "unwind/expression.h"
#include "unwind/frames.h"

/* Frames that stacks leave out do not count towards the depth, so a loop needs its own limit. */
enum { MAX_HIDDEN_FRAMES = 1024 };

struct full_walk {
    uintptr_t address;    /* in the instruction that the frame is executing */
    bool was_interrupted; /* so it may be a leaf, with no frame of its own */
    struct register_file registers;
    struct stack_window window;
};

static bool apply_rule(struct full_walk *walk, const struct cfi_row *row, struct cfi_rule rule,
                       uintptr_t cfa, uintptr_t *value) {
    uintptr_t operand = (uintptr_t)(intptr_t)rule.operand;
    switch (rule.kind) {
    case CFI_AT_OFFSET:
    case CFI_IS_OFFSET:
        *value = cfa + operand;
        break;
    case CFI_IS_REGISTER:
        if (!register_is_known(&walk->registers, rule.number))
            return false;
        *value = walk->registers.values[rule.number] + operand;
        break;
    case CFI_AT_EXPRESSION:
    case CFI_IS_EXPRESSION:
        *value = cfa;
        if (!expression_evaluate(cfi_expression(row, rule), &walk->registers, &walk->window, value))
            return false;
        break;
    default:
        return false;
    }
    bool is_saved = rule.kind == CFI_AT_OFFSET || rule.kind == CFI_AT_EXPRESSION;
    return !is_saved || stack_memory_read(&walk->window, *value, value);
}

static bool step_out_of_signal_frame(struct full_walk *walk) {
    uintptr_t saved_at = walk->registers.values[ARCH_STACK_POINTER] + ARCH_SIGNAL_REGISTERS_OFFSET;
    for (unsigned number = 0; number < ARCH_REGISTER_COUNT; number++, saved_at += sizeof saved_at)
        if (!stack_memory_read(&walk->window, saved_at, &walk->registers.values[number]))
            return false;
    walk->registers.known = UINT64_MAX;
    walk->was_interrupted = true;
    return stack_memory_read(&walk->window, saved_at, &walk->address);
}

static bool step(struct full_walk *walk) {
    if (ARCH_SIGNAL_RETURN_BYTES > 0 && !walk->was_interrupted &&
        (frame_rule)frames_look_up(walk->address + 1) == FRAME_RULE_SAVED_REGISTERS)
        return step_out_of_signal_frame(walk);
    struct dl_find_object object;
    struct cfi_row row;
    uintptr_t cfa;
    if (_dl_find_object((void *)walk->address, &object) != 0 ||
        !cfi_find_row(object.dlfo_eh_frame, walk->address, &row) ||
        !apply_rule(walk, &row, row.rules.cfa, 0, &cfa))
        return false;

    struct register_file caller = walk->registers;
    caller.values[ARCH_STACK_POINTER] = cfa;
    for (unsigned number = 0; number < ARCH_REGISTER_COUNT; number++) {
        struct cfi_rule rule = row.rules.registers[number];
        if (rule.kind == CFI_UNCHANGED)
            continue;
        bool is_known = apply_rule(walk, &row, rule, cfa, &caller.values[number]);
        caller.known = (caller.known & ~((uint64_t)1 << number)) | (uint64_t)is_known << number;
    }
    /* Only a signal leads to another stack, which may lie lower. */
    bool climbs = caller.values[ARCH_STACK_POINTER] + walk->was_interrupted >
                  walk->registers.values[ARCH_STACK_POINTER];
    if (!register_is_known(&caller, ARCH_RETURN_ADDRESS) || !(climbs || row.is_signal_frame))
        return false;
    walk->registers = caller;
    walk->was_interrupted = row.is_signal_frame;
    walk->address =
        arch_plain_return_address(caller.values[ARCH_RETURN_ADDRESS]) - !row.is_signal_frame;
    return true;
}

void unwind_full(struct stack *stack) {
    struct full_walk walk = {.registers.known = ARCH_CAPTURED_REGISTERS};
    walk.address = arch_capture_registers(walk.registers.values);
    walk.window = stack_memory_around((uintptr_t)&walk);
    for (uint32_t steps = 0; steps < stack->capacity + MAX_HIDDEN_FRAMES && step(&walk); steps++) {
        if (!stack_append(stack, frame_facts_id(frames_look_up(walk.address + 1))))
            break;
    }
}
