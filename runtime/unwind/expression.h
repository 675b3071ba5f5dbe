/* Evaluates the DWARF expressions that call frame rules use. */
#ifndef MEMPROF_UNWIND_EXPRESSION_H
#define MEMPROF_UNWIND_EXPRESSION_H

#include "unwind/dwarf_reader.h"
#include "unwind/stack_memory.h"

#include <arch.h>

enum {
    EXPRESSION_DEREFERENCE = 0x06,
    EXPRESSION_REGISTER_0 = 0x70, /* register N plus a signed LEB128 is this plus N */
};

struct register_file {
    uintptr_t values[ARCH_REGISTER_COUNT];
    uint64_t known; /* a bit for each register */
};

static inline bool register_is_known(const struct register_file *registers, uint64_t number) {
    return number < ARCH_REGISTER_COUNT && (registers->known >> number & 1);
}

/* *value is on the expression's stack at the start, and receives the result. Returns false for an
 * unknown operation or register, or unreadable memory. */
bool expression_evaluate(struct dwarf_reader code, const struct register_file *registers,
                         struct stack_window *window, uintptr_t *value);

#endif
