// A wrapper that returns a pointer into its block does not pass the block on, so the caller's type
// must not be laid over the block's first bytes.
// RUN: types_are() { \
// RUN:     memprof fields --json memprof.profraw.* >report.json && \
// RUN:     json_is "$1" '[.types[].name | select(test("plain|aligned"))]'; \
// RUN: }
// RUN: build -O0 -fmemprof-fields && run_quietly ./app
// RUN: types_are '["plain"]'
// RUN: build -O2 -fmemprof-fields && run_quietly ./app
// RUN: types_are '["plain"]'
#include "test.h"

struct plain {
    long hot, unused;
};

struct aligned {
    long hot, a, b, c, unused;
};

NAMED void *checked(size_t size) {
    void *block = malloc(size);
    REQUIRE(block);
    return block;
}

NAMED void *aligning(size_t size) {
    void *block = malloc(size + 39);
    if (block)
        block = (void *)(((uintptr_t)block + 39) & ~(uintptr_t)31);
    return block;
}

int main(void) {
    volatile struct plain *plain = checked(sizeof *plain);
    volatile struct aligned *aligned = aligning(sizeof *aligned);
    for (int round = 0; round < 1000; round++)
        plain->hot = aligned->hot = round;
}
