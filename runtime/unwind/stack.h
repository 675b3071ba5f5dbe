/* A call stack while it is being collected. */
#ifndef MEMPROF_UNWIND_STACK_H
#define MEMPROF_UNWIND_STACK_H

#include "base/compiler.h"

struct stack {
    uint32_t *frame_ids; /* leaf first */
    uint32_t capacity;
    uint32_t depth;
    bool is_cut; /* there were more frames than fit */
    uint64_t hash;
};

FAST_PATH uint64_t stack_hash_with(uint64_t hash, uint32_t frame_id) {
    /* A large odd factor that fits in an instruction. */
    return hash * 0x6c8e9cf5 + frame_id;
}

/* Appends the frame, unless its id is 0. Returns false if the stack is full. */
FAST_PATH bool stack_append(struct stack *stack, uint32_t frame_id) {
    if (UNLIKELY(!frame_id))
        return true;
    if (UNLIKELY(stack->depth == stack->capacity)) {
        stack->is_cut = true;
        return false;
    }
    stack->frame_ids[stack->depth++] = frame_id;
    stack->hash = stack_hash_with(stack->hash, frame_id);
    return true;
}

#endif
