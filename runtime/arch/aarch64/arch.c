#include <arch.h>

#include <assert.h>
#include <signal.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

static_assert(ARCH_SIGNAL_REGISTERS_OFFSET ==
                  sizeof(siginfo_t) + offsetof(ucontext_t, uc_mcontext.regs),
              "the kernel's frame");

extern void *__libc_stack_end;

unsigned arch_address_bits(void) {
    /* An emulator may put the program or its libraries above the stack. */
    uintptr_t highest =
        (uintptr_t)__libc_stack_end | (uintptr_t)&__libc_stack_end | (uintptr_t)arch_address_bits;
    return 64 - (unsigned)__builtin_clzll(highest);
}

bool arch_read_fixed_register(uint64_t number, uintptr_t *value) {
    enum { VECTOR_GRANULES = 46 }; /* an SVE vector's length, in units of 8 bytes */
    long state =
        number == VECTOR_GRANULES ? arch_system_call(SYS_prctl, PR_SVE_GET_VL, 0, 0, 0, 0, 0) : -1;
    *value = (uintptr_t)(state & PR_SVE_VL_LEN_MASK) / 8;
    return state > 0;
}

/* How much the instruction takes off the stack pointer, if it is one that does so by a constant.
 * A loop of probes counts as the instruction before it, which computes its end. */
static uint64_t bytes_taken(const uint32_t *code, const uint32_t *function) {
    uint32_t word = *code;
    if ((word & 0xff8003ff) == 0xd10003ff) { /* sub sp, sp, #N */
        if (code > function && (code[-1] & 0xffc003e0) == 0xd14003e0 && (code[-1] & 31) != 31)
            word = code[-1]; /* sub A, sp, #N, lsl 12 */
        return (uint64_t)(word >> 10 & 0xfff) << (word >> 22 & 1) * 12;
    }
    if ((word & 0xffe003ff) == 0xcb2003ff && code > function && /* sub sp, sp, A */
        (code[-1] & 0xffe0001f) == (0xd2800000 | (word >> 16 & 31)))
        return code[-1] >> 5 & 0xffff; /* mov A, #N */
    if ((word & 0xffe003e0) == 0xa9a003e0 || (word & 0xffe003e0) == 0x6da003e0)
        return (uint64_t)(128 - (word >> 15 & 127)) * 8; /* stp A, B, [sp, #-N]! */
    if ((word & 0xfbf00fe0) == 0xf8100fe0)               /* str A, [sp, #-N]! */
        return 512 - (word >> 12 & 511);
    return 0;
}

/* A mov, sub or and from a register to sp, other than an epilogue's from x29. */
static bool sets_stack_pointer(uint32_t word) {
    bool is_move = (word & 0xfffffc1f) == 0x9100001f && (word >> 5 & 31) != ARCH_FRAME_POINTER;
    return is_move || (word & 0xffe0001f) == 0xcb20001f || (word & 0xff80001f) == 0x9200001f;
}

/* Such an instruction is a sub, or is shortly after a sub into the same register. */
static bool is_alloca(const uint32_t *code, const uint32_t *function) {
    if ((*code & 0xffe0001f) == 0xcb20001f)
        return true;
    for (const uint32_t *before = code; before > function && code - before < 8; before--)
        if ((before[-1] & 0xdf00001f) == (0xcb000000 | (*code >> 5 & 31)))
            return true;
    return false;
}

static bool is_call(uint32_t word) {
    return (word & 0xfc000000) == 0x94000000 || (word & 0xfffffc1f) == 0xd63f0000;
}

struct arch_frame_size arch_measure_frame(const uint8_t *function, const uint8_t *end,
                                          uint64_t saved_bytes) {
    (void)saved_bytes; /* the instructions tell it all */
    struct arch_frame_size size = {0};
    bool is_in_prologue = true;
    for (const uint32_t *code = (const void *)function; code + 1 <= (const uint32_t *)end; code++) {
        is_in_prologue = is_in_prologue && !is_call(*code);
        uint64_t taken_bytes = bytes_taken(code, (const void *)function);
        if (taken_bytes == 0 && sets_stack_pointer(*code)) {
            size.is_dynamic = true;
            size.has_alloca |= is_alloca(code, (const void *)function);
        }
        size.most_bytes += taken_bytes;
        size.least_bytes += is_in_prologue ? taken_bytes : 0;
    }
    return size;
}

__asm__(".text\n"
        ".globl arch_call_on_stack\n"
        ".hidden arch_call_on_stack\n"
        ".type arch_call_on_stack, %function\n"
        ".p2align 2\n"
        "arch_call_on_stack:\n"
        "    .cfi_startproc\n"
        "    stp x29, x30, [sp, -16]!\n"
        "    .cfi_def_cfa_offset 16\n"
        "    .cfi_offset x29, -16\n"
        "    .cfi_offset x30, -8\n"
        "    mov x29, sp\n"
        "    .cfi_def_cfa_register x29\n"
        "    mov sp, x2\n"
        "    mov x3, x0\n"
        "    mov x0, x1\n"
        "    blr x3\n"
        "    mov sp, x29\n"
        "    ldp x29, x30, [sp], 16\n"
        "    .cfi_def_cfa sp, 0\n"
        "    .cfi_restore x29\n"
        "    .cfi_restore x30\n"
        "    ret\n"
        "    .cfi_endproc\n"
        ".size arch_call_on_stack, . - arch_call_on_stack\n");
