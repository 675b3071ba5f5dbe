// A frame that cannot be unwound ends the stack, whatever its frame pointer holds.
// RUN: build -O1 && run_quietly ./app
// RUN: expect 'leaf<\?\?$' allocations=5000 depth=2
// RUN: expect 'leaf<without_table$' allocations=5000 depth=2
// RUN: expect 'leaf<with_bad_frame_pointer' allocations=$((2 * 5000 * 9)) cut=0
// RUN: expect 'leaf<with_bad_frame_pointer<.*main' contexts=0
#include "test.h"

#include <sys/mman.h>
#include <ucontext.h>

NAMED void leaf(void) {
    free(OPAQUE((char *)malloc(8)));
}

void without_table(void);
void with_bad_frame_pointer(uintptr_t value);
__asm__(".text\n.type without_table, @function\nwithout_table:\n"
        "pushq %rax\ncall leaf\npopq %rax\nret\n.size without_table, . - without_table\n"
        ".type with_bad_frame_pointer, @function\nwith_bad_frame_pointer:\n.cfi_startproc\n"
        "pushq %rbp\n.cfi_def_cfa %rbp, 16\n.cfi_offset %rbp, -16\nmovq %rdi, %rbp\n"
        "call leaf\npopq %rbp\nret\n.cfi_endproc\n"
        ".size with_bad_frame_pointer, . - with_bad_frame_pointer");

// Readable pages with a hole above them.
static char *region;
enum { REGION_BYTES = 1 << 16 };

static void try_bad_frame_pointers(void) {
    uintptr_t cycle[2] = {(uintptr_t)cycle, (uintptr_t)with_bad_frame_pointer + 9};
    uintptr_t junk[2] = {~(uintptr_t)0, 0x1234};
    uintptr_t end = (uintptr_t)region + REGION_BYTES;
    const uintptr_t values[] = {0,   1,       UINTPTR_MAX - 7,  0x8000000000000000, 0x7ffffffff000,
                                end, end - 8, (uintptr_t)cycle, (uintptr_t)junk};
    for (int round = 0; round < 5000; round++)
        for (size_t index = 0; index < sizeof values / sizeof *values; index++)
            with_bad_frame_pointer(values[index]);
}

int main(void) {
    // push %rax; call *%rdi; pop %rax; ret
    static const unsigned char code[] = {0x50, 0xff, 0xd7, 0x58, 0xc3};
    void *generated =
        mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memcpy(generated, code, sizeof code);
    for (int round = 0; round < 5000; round++) {
        ((void (*)(void (*)(void)))generated)(leaf);
        without_table();
    }

    region =
        mmap(NULL, 2 * REGION_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(mprotect(region + REGION_BYTES, REGION_BYTES, PROT_NONE) == 0);
    try_bad_frame_pointers();
    static ucontext_t caller, coroutine;
    getcontext(&coroutine);
    coroutine.uc_stack = (stack_t){region, 0, REGION_BYTES};
    coroutine.uc_link = &caller;
    makecontext(&coroutine, try_bad_frame_pointers, 0);
    swapcontext(&caller, &coroutine);
}
