// A handler jumps out of a stack overflow that struck inside malloc, and profiling goes on.
// RUN: build -O1 && run_quietly ./app
// RUN: expect later allocations=100 accesses=100
#include "test.h"

#include <setjmp.h>
#include <signal.h>

ALLOCATOR(later)

static sigjmp_buf landing;

static void jump_out(int number) {
    siglongjmp(landing, number);
}

NAMED char *recurse(void) {
    free(OPAQUE((char *)malloc(100)));
    return OPAQUE(true) ? OPAQUE(recurse()) : NULL;
}

int main(void) {
    static char stack[1 << 16];
    sigaltstack(&(stack_t){stack, 0, sizeof stack}, NULL);
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = jump_out, .sa_flags = SA_ONSTACK}, NULL);
    for (volatile int round = 0; round < 100; round++) {
        if (round < 3 && !sigsetjmp(landing, 1))
            recurse();
        char *block = later(10);
        touch(block, 1);
        free(block);
    }
}
