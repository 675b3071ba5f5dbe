/* The operations are those of DWARF 5, section 2.5, that compilers and hand-written assembly put in
 * unwind tables. */
#include "unwind/expression.h"

enum operation {
    CONST_1U = 0x08, /* then signed and unsigned by turns, up to eight bytes */
    CONST_8S = 0x0f,
    CONST_U = 0x10,
    CONST_S = 0x11,
    DUPLICATE = 0x12,
    DROP = 0x13,
    AND = 0x1a,
    MINUS = 0x1c,
    MULTIPLY = 0x1e,
    OR = 0x21,
    PLUS = 0x22,
    PLUS_CONSTANT = 0x23,
    SHIFT_LEFT = 0x24,
    SHIFT_RIGHT = 0x25,
    AT_LEAST = 0x2a,
    LITERAL_0 = 0x30,
    LITERAL_31 = 0x4f,
    REGISTER_31 = EXPRESSION_REGISTER_0 + 31,
    ANY_REGISTER = 0x92,
    NO_OPERATION = 0x96,
};

struct evaluation {
    struct dwarf_reader code; /* its has_failed stands for any failure */
    uintptr_t stack[8];
    unsigned depth;
};

static void push(struct evaluation *state, uintptr_t value) {
    if (state->depth == COUNT_OF(state->stack))
        state->code.has_failed = true;
    else
        state->stack[state->depth++] = value;
}

static uintptr_t pop(struct evaluation *state) {
    state->code.has_failed |= state->depth == 0;
    return state->depth > 0 ? state->stack[--state->depth] : 0;
}

static uintptr_t combine(struct evaluation *state, unsigned operation) {
    uintptr_t right = pop(state);
    uintptr_t left = pop(state);
    switch (operation) {
    case AND:
        return left & right;
    case OR:
        return left | right;
    case PLUS:
        return left + right;
    case MINUS:
        return left - right;
    case MULTIPLY:
        return left * right;
    case SHIFT_LEFT:
        return right < 64 ? left << right : 0;
    case SHIFT_RIGHT:
        return right < 64 ? left >> right : 0;
    case AT_LEAST:
        return (intptr_t)left >= (intptr_t)right;
    default:
        state->code.has_failed = true;
        return 0;
    }
}

/* Carries out an operation that pushes one value, and returns that value. */
static uintptr_t produce(struct evaluation *state, unsigned operation,
                         const struct register_file *registers, struct stack_window *window) {
    struct dwarf_reader *code = &state->code;
    uintptr_t value = 0;
    if (operation >= LITERAL_0 && operation <= LITERAL_31) {
        value = operation - LITERAL_0;
    } else if (operation == ANY_REGISTER ||
               (operation >= EXPRESSION_REGISTER_0 && operation <= REGISTER_31)) {
        uint64_t number =
            operation == ANY_REGISTER ? dwarf_uleb(code) : operation - EXPRESSION_REGISTER_0;
        if (number < ARCH_REGISTER_COUNT && register_is_known(registers, (unsigned)number))
            value = registers->values[number];
        else if (!arch_read_fixed_register(number, &value))
            code->has_failed = true;
        value += (uintptr_t)dwarf_sleb(code);
    } else if (operation >= CONST_1U && operation <= CONST_8S) {
        unsigned size_bytes = 1u << ((operation - CONST_1U) / 2);
        value = operation % 2 ? (uintptr_t)dwarf_signed(code, size_bytes)
                              : dwarf_unsigned(code, size_bytes);
    } else if (operation == CONST_U || operation == CONST_S) {
        value = operation == CONST_S ? (uintptr_t)dwarf_sleb(code) : dwarf_uleb(code);
    } else if (operation == PLUS_CONSTANT) {
        value = pop(state) + dwarf_uleb(code);
    } else if (operation == DUPLICATE) {
        value = pop(state);
        push(state, value);
    } else if (operation == EXPRESSION_DEREFERENCE) {
        if (!stack_memory_read(window, pop(state), &value))
            code->has_failed = true;
    } else {
        value = combine(state, operation);
    }
    return value;
}

bool expression_evaluate(struct dwarf_reader code, const struct register_file *registers,
                         struct stack_window *window, uintptr_t *value) {
    struct evaluation state = {.code = code, .stack = {*value}, .depth = 1};
    while (dwarf_has_more(&state.code)) {
        unsigned operation = (unsigned)dwarf_unsigned(&state.code, 1);
        if (operation == DROP)
            pop(&state);
        else if (operation != NO_OPERATION)
            push(&state, produce(&state, operation, registers, window));
    }
    *value = pop(&state);
    return !state.code.has_failed;
}
