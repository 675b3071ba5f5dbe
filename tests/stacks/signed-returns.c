// Stacks pass through every kind of signed return address, and through a stack whose pointer has a
// tag. Calls to libc take tagged pointers. A frame may hold SVE vectors, whose size
// is known only when it runs. Only aarch64 has any of these.
// ALSO-ON: aarch64
// RUN: kinds=(none)
// RUN: if is_emulated; then kinds=(pac-ret pac-ret+leaf+b-key pac-ret+pc pac-ret+pc+b-key); fi
// RUN: whole() { expect 'leaf<middle<main' allocations=5000 && expect 'leaf<middle<switch_and_call' allocations=5000; }
// RUN: for kind in "${kinds[@]}"; do \
// RUN:     build -O1 ${target:+-mbranch-protection=$kind}; \
// RUN:     run_quietly ./app; \
// RUN:     whole; \
// RUN:     expect text accesses=$((3 + 3 + 3)); \
// RUN: done
// RUN: "${target:+aarch64-linux-gnu-}gcc" -g -O1 -fomit-frame-pointer ${target:+-march=armv8-a+sve} \
// RUN:     -I"$tests/support" -c "$source" -o plain.o
// RUN: memprof-clang -fmemprof-runtime "${target[@]}" plain.o -o app
// RUN: run_quietly ./app && whole
#include "test.h"

#include <sys/mman.h>

#ifdef __aarch64__
#define TAGGED(pointer) ((char *)((uintptr_t)(pointer) | (uintptr_t)0x5a << 56))
__asm__(".text\n.p2align 2\n.type switch_and_call, %function\nswitch_and_call:\n"
        "stp x19, x30, [sp, -16]!\nmov x19, sp\nmov sp, x1\nblr x0\nmov sp, x19\n"
        "ldp x19, x30, [sp], 16\nret\n.size switch_and_call, . - switch_and_call");
#else
#define TAGGED(pointer) (pointer)
__asm__(".text\n.type switch_and_call, @function\nswitch_and_call:\npushq %rbx\nmovq %rsp, %rbx\n"
        "movq %rsi, %rsp\ncall *%rdi\nmovq %rbx, %rsp\npopq %rbx\nret\n"
        ".size switch_and_call, . - switch_and_call");
#endif
void switch_and_call(void (*function)(void), char *top);

ALLOCATOR(text)

NAMED void leaf(void) {
    free(OPAQUE((char *)malloc(8)));
    OPAQUE(0);
}

NAMED void middle(void) {
    char buffer[70000]; // so that the walk has to ask about another page
#ifdef __ARM_FEATURE_SVE
    __SVInt32_t vector;
    __asm__ volatile("" : : "r"(&vector) : "memory");
#endif
    for (int round = 0; round < OPAQUE(5000); round++)
        leaf();
    OPAQUE(&buffer[0]);
}

int main(void) {
    middle();
    char *stack = mmap(NULL, 1 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    switch_and_call(middle, TAGGED(stack) + (1 << 20));

    char *block = TAGGED(text(24));
    memset(block, 0, OPAQUE((size_t)24));
    strcpy(block, OPAQUE("twenty-three characters"));
    return (int)strlen(OPAQUE(block)) - 23;
}
