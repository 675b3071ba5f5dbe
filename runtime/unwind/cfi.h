/* Runs a function's call frame instructions, to learn how to get from one of its addresses to the
 * caller's registers. The CFA is the stack pointer that the caller had before the call. */
#ifndef MEMPROF_UNWIND_CFI_H
#define MEMPROF_UNWIND_CFI_H

#include "unwind/dwarf_reader.h"

#include <arch.h>

enum cfi_kind {
    CFI_UNCHANGED,
    CFI_UNDEFINED,
    CFI_AT_OFFSET,     /* saved at CFA + operand */
    CFI_IS_OFFSET,     /* equals CFA + operand */
    CFI_IS_REGISTER,   /* equals register `number` + operand */
    CFI_AT_EXPRESSION, /* saved at the address that the expression gives */
    CFI_IS_EXPRESSION, /* equals what the expression gives */
};

struct cfi_rule {
    uint8_t kind;
    uint8_t number;
    int32_t operand; /* for an expression, its distance from `expression_base` */
};

struct cfi_rules {
    struct cfi_rule cfa; /* CFI_IS_REGISTER or CFI_IS_EXPRESSION */
    struct cfi_rule registers[ARCH_REGISTER_COUNT];
};

struct cfi_row {
    struct cfi_rules rules;
    uintptr_t function_start;
    const uint8_t *expression_base;
    bool is_signal_frame; /* the caller was interrupted, so its address is not a return address */
};

/* `header` is the .eh_frame_hdr of the module that holds the address. */
bool cfi_find_row(const void *header, uintptr_t address, struct cfi_row *row);

struct dwarf_reader cfi_expression(const struct cfi_row *row, struct cfi_rule rule);

#endif
