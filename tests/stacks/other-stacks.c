// On a stack that is not the thread's own, allocating makes no system call for each block, and the
// stacks are whole. Every kind of stack sees 10000 blocks, under 13 frames that cross many pages.
// ALSO-ON: aarch64
// RUN: trace_emulated() { run QEMU_STRACE=1 ./app "$@" && mv stderr calls; }
// RUN: trace_natively() { run strace -f -e raw=rt_sigprocmask -o calls ./app "$@"; }
// RUN: trace() { if is_emulated; then trace_emulated "$@"; else trace_natively "$@"; fi; }
// RUN: kinds=(from_malloc from_mmap by_assembly among_many on_two_threads without_guard 'in_handler<.*<main')
// RUN: nests=$(printf '<nest%.0s' {1..13})
// RUN: whole() { for kind in "${kinds[@]}"; do expect "leaf$nests<$kind" allocations=10000; done; }
// RUN: probe_count() { grep -Ec 'msync|rt_sigprocmask.*(EINVAL|errno=22)' calls; }
// qemu maps all 8 MiB of the first stack and leaves no gap below it, so that is probed once, page
// by page.
// RUN: once=$(is_emulated && echo 2048 || echo 0)
// RUN: few_calls() { says calls mprotect && { (($(probe_count) < $1 + once)) || fail "too many system calls"; }; }
// RUN: remembered() { \
// RUN:     run ./app && whole && \
// RUN:     trace alone && few_calls 60000; \
// RUN: }
// RUN: with_gcc() { \
// RUN:     "${target:+aarch64-linux-gnu-}gcc" -g "$@" -I"$tests/support" -c "$source" -o plain.o && \
// RUN:     memprof-clang -fmemprof-runtime "${target[@]}" plain.o -o app; \
// RUN: }
// RUN: for flags in -O0 '-O2 -fomit-frame-pointer' '-O2 -fstack-clash-protection -DBYTES=70000'; do \
// RUN:     build $flags; \
// RUN:     trace; \
// RUN:     whole; \
// RUN:     few_calls 1000; \
// RUN: done
// RUN: for flags in '-O2 -DBYTES=9000' '-O2 -fno-omit-frame-pointer -fstack-clash-protection -DBYTES=70000'; do \
// RUN:     with_gcc $flags; \
// RUN:     trace; \
// RUN:     whole; \
// RUN:     few_calls 1000; \
// RUN: done
// Frames that alloca has enlarged are asked about until a walk through them is remembered.
// RUN: for compile in build with_gcc; do \
// RUN:     $compile -O2 -DALLOCA; \
// RUN:     remembered; \
// RUN: done
#include "test.h"

#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <ucontext.h>

#ifndef BYTES
#define BYTES 3000
#endif
enum { BLOCKS = 10000, FIBERS = 100, STACK_BYTES = 1 << 20 };

NAMED void leaf(void) {
    free(OPAQUE((char *)malloc(8)));
    OPAQUE(0);
}

NAMED void nest(int depth, int blocks) {
#ifdef ALLOCA
    OPAQUE((char *)__builtin_alloca(OPAQUE((size_t)BYTES)));
#else
    char buffer[BYTES];
    OPAQUE(&buffer[0]);
#endif
    if (depth > 1)
        nest(depth - 1, blocks);
    for (int block = 0; depth == 1 && block < OPAQUE(blocks); block++)
        leaf();
    OPAQUE(0);
}

#define WORKER(name, blocks)                                                                       \
    NAMED void name(void) {                                                                        \
        nest(OPAQUE(13), OPAQUE(blocks));                                                          \
        OPAQUE(0);                                                                                 \
    }

WORKER(from_malloc, BLOCKS)
WORKER(from_mmap, BLOCKS)
WORKER(by_assembly, BLOCKS)
WORKER(among_many, BLOCKS / FIBERS)
WORKER(without_guard, BLOCKS)
WORKER(in_handler, BLOCKS)

static ucontext_t home, fiber;

NAMED void on_two_threads(void) {
    nest(OPAQUE(13), BLOCKS / 2);
    swapcontext(&fiber, &home);
    nest(OPAQUE(13), BLOCKS / 2);
    OPAQUE(0);
}

static char *map_stack(void) {
    char *start = mmap(NULL, 2 * STACK_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(mprotect(start, STACK_BYTES, PROT_READ | PROT_WRITE) == 0);
    return start;
}

static void *resume(void *unused) {
    swapcontext(&home, &fiber);
    return unused;
}

static void run_fiber(void (*function)(void), char *stack) {
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_BYTES};
    fiber.uc_link = &home;
    makecontext(&fiber, function, 0);
    resume(NULL);
}

// Like most libraries of fibers, it has no unwind table.
void switch_and_call(void (*function)(void), char *top);
#ifdef __x86_64__
__asm__(".text\nswitch_and_call:\npushq %rbx\nmovq %rsp, %rbx\nmovq %rsi, %rsp\ncall *%rdi\n"
        "movq %rbx, %rsp\npopq %rbx\nret");
#else
__asm__(".text\n.p2align 2\nswitch_and_call:\nstp x19, x30, [sp, -16]!\nmov x19, sp\nmov sp, x1\n"
        "blr x0\nmov sp, x19\nldp x19, x30, [sp], 16\nret");
#endif

static void *start_without_guard(void *unused) {
    without_guard();
    return unused;
}

static void handle(int number) {
    in_handler();
    OPAQUE(number);
}

int main(int count, char **arguments) {
    (void)arguments;
    run_fiber(from_malloc, malloc(STACK_BYTES));
    run_fiber(from_mmap, map_stack());
    if (count > 1)
        return 0;
    switch_and_call(by_assembly, map_stack() + STACK_BYTES);
    char *pool = malloc((size_t)FIBERS * (STACK_BYTES + 48)); // each lies differently in its page
    for (size_t index = 0; index < FIBERS; index++)
        run_fiber(among_many, pool + index * (STACK_BYTES + 48));

    pthread_t thread;
    run_fiber(on_two_threads, map_stack());
    REQUIRE(pthread_create(&thread, NULL, resume, NULL) == 0 && pthread_join(thread, NULL) == 0);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, map_stack(), STACK_BYTES);
    REQUIRE(pthread_create(&thread, &attributes, start_without_guard, NULL) == 0);
    pthread_join(thread, NULL);

    sigaltstack(&(stack_t){.ss_sp = map_stack(), .ss_size = STACK_BYTES}, NULL);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handle, .sa_flags = SA_ONSTACK}, NULL);
    raise(SIGUSR1);
    return OPAQUE(0);
}
