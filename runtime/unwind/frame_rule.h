/* How to step over one frame, in 32 bits. Only the stack pointer, the frame pointer and the return
 * address are followed, which is enough for nearly every frame. */
#ifndef MEMPROF_UNWIND_FRAME_RULE_H
#define MEMPROF_UNWIND_FRAME_RULE_H

#include "unwind/cfi.h"

/* Bits 0-2: the kind. 3-9 and 10-16: how many words below the CFA the return address and the frame
 * pointer are saved; 0 if the frame pointer is unchanged. 17-31: an offset in words. */
typedef uint32_t frame_rule;

enum frame_rule_kind {
    FRAME_UNKNOWN,
    FRAME_LAST,               /* the stack ends here, or cannot be followed */
    FRAME_COMPLEX,            /* needs every register: see unwind_full.h */
    FRAME_FROM_STACK_POINTER, /* CFA = stack pointer + offset; both slots lie in between */
    FRAME_FROM_FRAME_POINTER, /* CFA = frame pointer + offset */
    FRAME_REALIGNED, /* the CFA is saved at frame pointer - offset, the frame pointer at itself */
    /* The kernel's. All three are in words above the stack pointer: the offset is that of the saved
     * stack pointer, and the "return address" is that of the interrupted instruction. */
    FRAME_SIGNAL,
    /* CFA = stack pointer + offset, but the slots count up from the word below the stack pointer.
     * On aarch64, GCC saves registers at the bottom of a frame, however large. */
    FRAME_SAVING_LOW,
};

enum { FRAME_RULE_MAX_SLOT = 0x7f, FRAME_RULE_MAX_OFFSET = 0x7fff };

#define FRAME_RULE(kind, offset_words, return_slot, frame_pointer_slot)                            \
    ((frame_rule)(kind) | (frame_rule)(return_slot) << 3 |                                         \
     (frame_rule)(frame_pointer_slot) << 10 | (frame_rule)(offset_words) << 17)

/* The frame pointer points at the caller's, which is followed by the return address. */
#define FRAME_RULE_LINKED FRAME_RULE(FRAME_FROM_FRAME_POINTER, 2, 1, 2)

/* For the signal frame that arch.h describes: the registers in order, and then the address. */
#define FRAME_RULE_SAVED_REGISTERS                                                                 \
    FRAME_RULE(FRAME_SIGNAL, ARCH_SIGNAL_REGISTERS_OFFSET / 8 + ARCH_STACK_POINTER,                \
               ARCH_SIGNAL_REGISTERS_OFFSET / 8 + ARCH_REGISTER_COUNT,                             \
               ARCH_SIGNAL_REGISTERS_OFFSET / 8 + ARCH_FRAME_POINTER)

FAST_PATH enum frame_rule_kind frame_rule_kind(frame_rule rule) {
    return rule & 7;
}

FAST_PATH size_t frame_rule_return_depth_bytes(frame_rule rule) {
    return (rule >> 3 & FRAME_RULE_MAX_SLOT) * sizeof(uintptr_t);
}

FAST_PATH size_t frame_rule_frame_pointer_depth_bytes(frame_rule rule) {
    return (rule >> 10 & FRAME_RULE_MAX_SLOT) * sizeof(uintptr_t);
}

FAST_PATH size_t frame_rule_offset_bytes(frame_rule rule) {
    return (rule >> 17) * sizeof(uintptr_t);
}

FAST_PATH bool frame_rule_saves_above_frame_pointer(frame_rule rule) {
    return frame_rule_return_depth_bytes(rule) <= frame_rule_offset_bytes(rule) &&
           frame_rule_frame_pointer_depth_bytes(rule) <= frame_rule_offset_bytes(rule);
}

frame_rule frame_rule_from_row(const struct cfi_row *row);

#endif
