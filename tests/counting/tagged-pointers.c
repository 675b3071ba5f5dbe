// aarch64 ignores the top byte of an address, and so must the counting code.
// RUN: target=(--target=aarch64-linux-gnu -march=armv8-a+sve)
// RUN: emulator=(qemu-aarch64 -cpu max $(qemu_address_limit 32G) -L /usr/aarch64-linux-gnu)
// RUN: counted() { \
// RUN:     build "$@" && run_quietly ./app && \
// RUN:     expect new_pair accesses=$((1 + 100 + 2 + 1)); \
// RUN: }
// RUN: counted -O0
// RUN: counted -O2 -fmemprof-update=atomic
// RUN: counted -O2 -fmemprof-fields
// RUN: fields_are pair 'left@0=1/1 right@8=102/0'
// RUN: build -O2 -S -o app.s && says app.s 'ubfx.*#6, #50'
#ifdef __aarch64__
#include "test.h"

#include <arm_sve.h>

struct pair {
    long left, right;
};

NAMED struct pair *new_pair(void) {
    struct pair *pair = malloc(sizeof *pair);
    return OPAQUE(pair);
}

int main(void) {
    struct pair *tagged = (struct pair *)((uintptr_t)new_pair() | UINT64_C(0xa5) << 56);
    tagged->left = 1;
    for (int round = 0; round < 100; round++)
        (void)*(volatile long *)&tagged->right;
    svbool_t two = svwhilelt_b64(0, OPAQUE(2)), one = svwhilelt_b64(0, OPAQUE(1));
    __asm__ volatile("" : : "w"(svld1(two, &tagged->left)));
    __asm__ volatile("" : : "w"(svld1_gather_index(one, &tagged->left, svindex_s64(1, 1))));
}
#endif
