/* Recognises code that may end the process by a system call of its own. It goes by bytes, not by
 * instructions, so it errs towards yes. */
#ifndef MEMPROF_ARCH_EXIT_CALLS_H
#define MEMPROF_ARCH_EXIT_CALLS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/syscall.h>

/* Consecutive pieces of code must overlap by this much. */
enum { ARCH_EXIT_CALL_BYTES = 80 };

struct exit_signs {
    bool has_system_call;
    bool has_exit_number;
};

static inline bool arch_is_small_constant(const uint8_t *code, uint8_t value) {
    return code[0] == value && !(code[1] | code[2] | code[3]);
}

/* The number counts if it stands shortly before the call, or is a function's first argument. */
static inline void arch_look_for_exit(const uint8_t *code, size_t size_bytes,
                                      struct exit_signs *signs) {
    enum { MOVE_TO_EAX = 0xb8, MOVE_TO_EDI = 0xbf, REACH_BYTES = 64 };
    for (size_t at = 0; at + 5 <= size_bytes; at++)
        signs->has_exit_number |=
            code[at] == MOVE_TO_EDI && arch_is_small_constant(code + at + 1, SYS_exit_group);
    for (size_t at = 0; at + 2 <= size_bytes; at++) {
        if (code[at] != 0x0f || code[at + 1] != 0x05)
            continue;
        signs->has_system_call = true;
        for (size_t back = 5; back <= REACH_BYTES && back <= at; back++) {
            const uint8_t *before = code + at - back;
            signs->has_exit_number |=
                arch_is_small_constant(before + 1, SYS_exit_group) ||
                (*before == MOVE_TO_EAX && arch_is_small_constant(before + 1, SYS_exit));
        }
    }
}

#endif
