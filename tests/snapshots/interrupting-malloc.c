// A handler that interrupts malloc may dump, allocate and longjmp, and no signal is lost. One that
// was installed behind libc's back cannot be put off: its dump is, and its blocks are reported.
// RUN: build -O1 && run_quietly timeout 300 ./app
// RUN: expect 'block<handler' allocations=2000 live_blocks=0
// RUN: expect '\(run\)' sequence=201 unrecorded=0
// RUN: run timeout 300 ./app raw && says stderr '^memprof: [0-9]+ blocks are missing'
// RUN: lost=$(grep -o '[0-9]*' stderr)
// RUN: expect 'block<handler' allocations=$((2000 - lost)) && expect '\(run\)' 'sequence>=100'
#include "test.h"

#include <memprof/memprof.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/syscall.h>

ALLOCATOR(block)

static volatile int handled;
static bool is_raw;
static sigjmp_buf landing;

NAMED void handler(int number) {
    (void)number;
    free(realloc(block(50), 0));
    if (++handled % 10 == 0)
        REQUIRE(__memprof_profile_dump() == 0);
    if (handled < 2000)
        ualarm(100, 0);
    if (!is_raw && handled % 7 == 0)
        siglongjmp(landing, 1);
}

int main(int count, char **arguments) {
    (void)arguments;
    is_raw = count > 1;
    signal(SIGALRM, handler);
    if (is_raw) {
        uintptr_t action[4];
        syscall(SYS_rt_sigaction, SIGALRM, NULL, action, 8);
        action[0] = (uintptr_t)handler;
        syscall(SYS_rt_sigaction, SIGALRM, action, NULL, 8);
    }
    if (!sigsetjmp(landing, 1))
        ualarm(100, 0);
    for (size_t round = 0; handled < 2000; round++)
        free(block(1 + round % 3000));
}
