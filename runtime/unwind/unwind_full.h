/* Walks the call stack with every register and no cached rules. It is for stacks that pass through
 * a signal handler or unusual assembly, and costs about as much as libgcc's unwinder. */
#ifndef MEMPROF_UNWIND_UNWIND_FULL_H
#define MEMPROF_UNWIND_UNWIND_FULL_H

#include "unwind/stack.h"

/* Fills an empty stack, starting at the first caller that is not the runtime. */
void unwind_full(struct stack *stack);

#endif
