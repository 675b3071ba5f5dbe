// A double free, or a pointer into a block, is named with its stack, and aborts with a profile.
// RUN: build -O0
// RUN: caught() { \
// RUN:     run_expecting 134 ./app "$@" && check TWICE stderr && \
// RUN:     expect culprit allocations=1; \
// RUN: }
// RUN: for size in 40 100000 1000000 100000000; do \
// RUN:     caught twice $size; \
// RUN:     caught realloc $size; \
// RUN: done
// RUN: for size in 40 1000000 100000000; do \
// RUN:     run_expecting 134 ./app inside $size; \
// RUN:     check INSIDE stderr; \
// RUN: done
// TWICE: memprof: double free: {{free|realloc}} was given 0x{{[0-9a-f]+}}, which is not allocated
// TWICE-NEXT: #0 {{.*}} in {{free|realloc}}
// TWICE-NEXT: #1 {{.*}} in main {{.*}}bad-frees.c:
// INSIDE: memprof: invalid pointer: free was given 0x{{[0-9a-f]+}}, which is 16 bytes into a block of {{40|1000000}}
// INSIDE: #1 {{.*}} in main
// INSIDE: allocated here
// INSIDE: #1 {{.*}} in culprit
#include "test.h"

ALLOCATOR(culprit)

int main(int count, char **arguments) {
    REQUIRE(count == 3);
    char *block = culprit(strtoul(arguments[2], NULL, 10));
    if (!strcmp(arguments[1], "inside"))
        free(block + 16);
    char *again = OPAQUE(block);
    free(block);
    if (!strcmp(arguments[1], "realloc"))
        return !realloc(again, 10);
    free(again);
}
