#include <arch.h>

enum { PROBE_STEP_BYTES = 4096 }; /* of -fstack-clash-protection */

static int64_t read_int32(const uint8_t *bytes) {
    return (int32_t)((uint32_t)(bytes[0] | bytes[1] << 8 | bytes[2] << 16) | (uint32_t)bytes[3]
                                                                                 << 24);
}

/* How much the instruction takes off the stack pointer, if it is one that does so by a constant. A
 * loop of probes counts as the instruction that computes its end, less the one step in its body. */
static int64_t bytes_taken(const uint8_t *code, const uint8_t *end) {
    uint32_t start = (uint32_t)(code[0] << 16 | code[1] << 8 | code[2]);
    if (start == 0x4883ec) /* sub $N, %rsp */
        return (int8_t)code[3];
    if (start == 0x4883c4 && code[3] == 0x80) /* add $-128, %rsp */
        return 128;
    if (end - code < 8)
        return 0;
    if (start == 0x4881ec)
        return read_int32(code + 3);
    if (start == 0x4981eb) /* sub $N, %r11 */
        return read_int32(code + 3) - PROBE_STEP_BYTES;
    if (start == 0x4c8d9c && code[3] == 0x24) /* lea -N(%rsp), %r11 */
        return -read_int32(code + 4) - PROBE_STEP_BYTES;
    return 0;
}

/* A mov or sub from a register to %rsp, other than an epilogue's from %rbp. */
static bool sets_stack_pointer(const uint8_t *code) {
    return (code[0] == 0x48 || code[0] == 0x4c) && (code[1] == 0x89 || code[1] == 0x29) &&
           (code[2] & 0xc7) == 0xc4 && !(code[0] == 0x48 && code[2] == 0xec);
}

/* Such an instruction is a sub, or is shortly after a sub from the register that it reads. */
static bool is_alloca(const uint8_t *code, const uint8_t *function) {
    if (code[1] == 0x29)
        return true;
    unsigned prefix = code[0] == 0x48 ? 0x48 : 0x49;
    unsigned operands = 0xc0 | (code[2] >> 3 & 7);
    for (const uint8_t *before = code; before > function && code - before < 32; before--)
        if ((before[-1] & 0xfb) == prefix && before[0] == 0x29 && (before[1] & 0xc7) == operands)
            return true;
    return false;
}

struct arch_frame_size arch_measure_frame(const uint8_t *function, const uint8_t *end,
                                          uint64_t saved_bytes) {
    struct arch_frame_size size = {saved_bytes, saved_bytes, false, false};
    bool is_in_prologue = true;
    for (const uint8_t *code = function; end - code >= 4; code++) {
        size.is_dynamic |= sets_stack_pointer(code);
        size.has_alloca |= sets_stack_pointer(code) && is_alloca(code, function);
        int64_t taken_bytes = bytes_taken(code, end);
        if (taken_bytes <= 0)
            continue;
        size.most_bytes += (uint64_t)taken_bytes;
        size.least_bytes += is_in_prologue ? (uint64_t)taken_bytes : 0;
        is_in_prologue = is_in_prologue && taken_bytes % PROBE_STEP_BYTES == 0;
    }
    size.least_bytes = (size.least_bytes + 15) & ~(uint64_t)15; /* as at any call */
    return size;
}

__asm__(".text\n"
        ".globl arch_call_on_stack\n"
        ".hidden arch_call_on_stack\n"
        ".type arch_call_on_stack, @function\n"
        "arch_call_on_stack:\n"
        "    .cfi_startproc\n"
        "    pushq %rbp\n"
        "    .cfi_def_cfa_offset 16\n"
        "    .cfi_offset %rbp, -16\n"
        "    movq %rsp, %rbp\n"
        "    .cfi_def_cfa_register %rbp\n"
        "    movq %rdx, %rsp\n"
        "    movq %rdi, %rax\n"
        "    movq %rsi, %rdi\n"
        "    callq *%rax\n"
        "    leave\n"
        "    .cfi_def_cfa %rsp, 8\n"
        "    ret\n"
        "    .cfi_endproc\n"
        ".size arch_call_on_stack, . - arch_call_on_stack\n");
