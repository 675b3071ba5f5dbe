/* Walks the call stack by cached rules. A frame that the rules cannot describe sends the whole
 * walk to unwind_full.h. */
#ifndef MEMPROF_STACK_UNWIND_H
#define MEMPROF_STACK_UNWIND_H

#include "stack/stack.h"

/* A function's registers at the moment that it made a call. */
struct unwind_start {
    uintptr_t return_address;
    uintptr_t stack_pointer;
    uintptr_t frame_pointer;
};

/* Those of the running function's caller. */
#define UNWIND_START_AT_CALLER()                                                                   \
    ((struct unwind_start){(uintptr_t)__builtin_return_address(0),                                 \
                           (uintptr_t)__builtin_dwarf_cfa(),                                       \
                           *(uintptr_t *)__builtin_frame_address(0)})

/* Fills an empty stack. Only the runtime's own frames may lie between here and the start. */
void unwind(const struct unwind_start *start, struct stack *stack);

/* Enough for the default depth. */
enum { UNWIND_LOG_CAPACITY = 128 };

/* The words on which a walk's result depended. */
struct unwind_log {
    uint32_t count;
    bool uses_first_frame_pointer;
    struct unwind_read {
        const uintptr_t *address;
        uintptr_t value;
    } reads[UNWIND_LOG_CAPACITY];
};

/* As unwind, but slower. Returns whether the log is all that the result depends on, beside the
 * start and the module map, and lies in the thread's own stack. */
bool unwind_with_log(const struct unwind_start *start, struct stack *stack, struct unwind_log *log);

#endif
