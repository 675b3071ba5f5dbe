/* Recognises code that may end the process by a system call of its own. It errs towards yes. */
#ifndef MEMPROF_ARCH_EXIT_CALLS_H
#define MEMPROF_ARCH_EXIT_CALLS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/syscall.h>

/* Consecutive pieces of code must overlap by this much. */
enum { ARCH_EXIT_CALL_BYTES = 0 };

struct exit_signs {
    bool has_system_call;
    bool has_exit_number;
};

/* `code` is aligned. */
static inline void arch_look_for_exit(const uint8_t *code, size_t size_bytes,
                                      struct exit_signs *signs) {
    const uint32_t supervisor_call = 0xd4000001, move_constant = 0x52800000;
    const uint32_t width_and_register = 0x8000001f;
    for (size_t at = 0; at + sizeof(uint32_t) <= size_bytes; at += sizeof(uint32_t)) {
        uint32_t instruction = *(const uint32_t *)(code + at);
        uint32_t move = instruction & ~width_and_register;
        signs->has_system_call |= instruction == supervisor_call;
        signs->has_exit_number |= move == (move_constant | SYS_exit_group << 5) ||
                                  move == (move_constant | SYS_exit << 5);
    }
}

#endif
