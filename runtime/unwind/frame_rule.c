#include "unwind/frame_rule.h"

#include "unwind/expression.h"

/* The number of whole words in `bytes`, or -1 unless that is from 0 to `most`. */
static int words_in(int64_t bytes, int most) {
    int64_t word = sizeof(uintptr_t);
    return bytes >= 0 && bytes % word == 0 && bytes / word <= most ? (int)(bytes / word) : -1;
}

static int slot_of(struct cfi_rule rule) {
    if (rule.kind == CFI_UNCHANGED)
        return 0;
    bool is_below_cfa = rule.kind == CFI_AT_OFFSET && rule.operand < 0;
    return is_below_cfa ? words_in(-(int64_t)rule.operand, FRAME_RULE_MAX_SLOT) : -1;
}

/* Matches "frame pointer - N words", loaded from or not, and returns N; or else -1. */
static int words_below_frame_pointer(struct dwarf_reader code, bool is_loaded) {
    if (dwarf_unsigned(&code, 1) != EXPRESSION_REGISTER_0 + ARCH_FRAME_POINTER)
        return -1;
    int words = words_in((int64_t)-(uint64_t)dwarf_sleb(&code), FRAME_RULE_MAX_OFFSET);
    if (is_loaded && dwarf_unsigned(&code, 1) != EXPRESSION_DEREFERENCE)
        return -1;
    return code.has_failed || dwarf_has_more(&code) ? -1 : words;
}

/* Matches the word at "stack pointer + N words", and returns N; or else -1. */
static int slot_above_stack_pointer(const struct cfi_row *row, struct cfi_rule rule,
                                    enum cfi_kind kind) {
    if (rule.kind != kind)
        return -1;
    struct dwarf_reader code = cfi_expression(row, rule);
    if (dwarf_unsigned(&code, 1) != EXPRESSION_REGISTER_0 + ARCH_STACK_POINTER)
        return -1;
    int words = words_in(dwarf_sleb(&code), FRAME_RULE_MAX_SLOT);
    if (kind == CFI_IS_EXPRESSION && dwarf_unsigned(&code, 1) != EXPRESSION_DEREFERENCE)
        return -1;
    return code.has_failed || dwarf_has_more(&code) ? -1 : words;
}

static frame_rule signal_rule_from_row(const struct cfi_row *row) {
    const struct cfi_rule *saved = row->rules.registers;
    int offset = slot_above_stack_pointer(row, row->rules.cfa, CFI_IS_EXPRESSION);
    int return_slot = slot_above_stack_pointer(row, saved[ARCH_RETURN_ADDRESS], CFI_AT_EXPRESSION);
    int frame_slot = slot_above_stack_pointer(row, saved[ARCH_FRAME_POINTER], CFI_AT_EXPRESSION);
    return offset < 0 || return_slot < 0 || frame_slot < 0
               ? FRAME_COMPLEX
               : FRAME_RULE(FRAME_SIGNAL, offset, return_slot, frame_slot);
}

static int low_slot_of(struct cfi_rule rule, struct cfi_rule cfa) {
    if (rule.kind == CFI_UNCHANGED)
        return 0;
    int64_t height_bytes = (int64_t)cfa.operand + rule.operand;
    return rule.kind == CFI_AT_OFFSET && rule.operand < 0 && height_bytes >= 0
               ? words_in(height_bytes + (int64_t)sizeof(uintptr_t), FRAME_RULE_MAX_SLOT)
               : -1;
}

static frame_rule low_rule_from_row(const struct cfi_row *row) {
    struct cfi_rule cfa = row->rules.cfa;
    if (cfa.kind != CFI_IS_REGISTER || cfa.number != ARCH_STACK_POINTER)
        return FRAME_COMPLEX;
    int offset = words_in(cfa.operand, FRAME_RULE_MAX_OFFSET);
    int return_slot = low_slot_of(row->rules.registers[ARCH_RETURN_ADDRESS], cfa);
    int frame_pointer_slot = low_slot_of(row->rules.registers[ARCH_FRAME_POINTER], cfa);
    return offset < 0 || return_slot <= 0 || frame_pointer_slot < 0
               ? FRAME_COMPLEX
               : FRAME_RULE(FRAME_SAVING_LOW, offset, return_slot, frame_pointer_slot);
}

frame_rule frame_rule_from_row(const struct cfi_row *row) {
    struct cfi_rule cfa = row->rules.cfa;
    struct cfi_rule frame_pointer = row->rules.registers[ARCH_FRAME_POINTER];
    struct cfi_rule return_address = row->rules.registers[ARCH_RETURN_ADDRESS];
    if (return_address.kind == CFI_UNDEFINED)
        return FRAME_LAST;
    if (row->is_signal_frame)
        return signal_rule_from_row(row);
    if (row->rules.registers[ARCH_STACK_POINTER].kind != CFI_UNCHANGED)
        return FRAME_COMPLEX;
    int return_slot = slot_of(return_address);
    if (return_slot <= 0 || (cfa.kind == CFI_IS_REGISTER && slot_of(frame_pointer) < 0))
        return low_rule_from_row(row);

    /* GCC describes a frame that it realigns with two expressions. */
    if (cfa.kind == CFI_IS_EXPRESSION) {
        int offset = words_below_frame_pointer(cfi_expression(row, cfa), true);
        if (offset < 0 || frame_pointer.kind != CFI_AT_EXPRESSION ||
            words_below_frame_pointer(cfi_expression(row, frame_pointer), false) != 0)
            return FRAME_COMPLEX;
        return FRAME_RULE(FRAME_REALIGNED, offset, return_slot, 0);
    }

    int offset = words_in(cfa.operand, FRAME_RULE_MAX_OFFSET);
    int frame_pointer_slot = slot_of(frame_pointer);
    if (offset < 0)
        return FRAME_COMPLEX;
    if (cfa.number == ARCH_STACK_POINTER && return_slot <= offset && frame_pointer_slot <= offset)
        return FRAME_RULE(FRAME_FROM_STACK_POINTER, offset, return_slot, frame_pointer_slot);
    if (cfa.number == ARCH_FRAME_POINTER)
        return FRAME_RULE(FRAME_FROM_FRAME_POINTER, offset, return_slot, frame_pointer_slot);
    return FRAME_COMPLEX;
}
