#include <arch.h>

#include <assert.h>
#include <signal.h>
#include <stddef.h>

static_assert(ARCH_SIGNAL_REGISTERS_OFFSET ==
                  sizeof(siginfo_t) + offsetof(ucontext_t, uc_mcontext.regs),
              "the kernel's frame");

extern void *__libc_stack_end;

unsigned arch_address_bits(void) {
    /* An emulator may put libraries above the stack. */
    uintptr_t highest = (uintptr_t)__libc_stack_end | (uintptr_t)&__libc_stack_end;
    return 64 - (unsigned)__builtin_clzll(highest);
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
