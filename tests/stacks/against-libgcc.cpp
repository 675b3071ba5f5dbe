// Our stacks are libgcc's, address for address: with and without frame pointers, through libc,
// realigned and huge frames, odd assembly, signal handlers, threads and other stacks. Each probe
// runs often enough for remembered walks to be used, between others that start at the same place.
// ALSO-ON: aarch64, with each page size
// RUN: ours() { \
// RUN:     awk '/^MIB:[0-9]/ { split($0, f, "[:/]"); if (f[5] == 12345) count[f[2]] = f[3] } \
// RUN:         /^Stack/ { id = $4 + 0; line = "" } \
// RUN:         /^    #[1-9]/ { line = line " " $2 } \
// RUN:         /^$/ && id in count { print count[id] line }' stderr | sort; \
// RUN: }
// RUN: agree() { \
// RUN:     run MEMPROF_OPTIONS=print_terse=1:symbolize=0 ./app && test "$(wc -l <stdout)" -ge 14 && \
// RUN:     ours | diff - <(sort stdout); \
// RUN: }
// RUN: build -O2 && agree
// RUN: build -O0 -fuse-ld=lld -no-pie && agree
// RUN: for compiler in "clang++ ${target[*]}" "${target:+aarch64-linux-gnu-}g++"; do \
// RUN:     $compiler -O2 -fomit-frame-pointer -I"$tests/support" -c "$source" -o plain.o; \
// RUN:     memprof-clang++ -fmemprof-runtime "${target[@]}" plain.o -o app; \
// RUN:     agree; \
// RUN: done
#include "test.h"

#include <alloca.h>
#include <csignal>
#include <dlfcn.h>
#include <map>
#include <pthread.h>
#include <search.h>
#include <ucontext.h>
#include <unwind.h>
#include <vector>

static std::map<std::vector<uintptr_t>, long> expected;

static _Unwind_Reason_Code collect(_Unwind_Context *context, void *addresses) {
    int is_interrupted = 0;
    uintptr_t address = _Unwind_GetIPInfo(context, &is_interrupted);
    if (address)
        static_cast<std::vector<uintptr_t> *>(addresses)->push_back(address - !is_interrupted);
    return _URC_NO_REASON;
}

static void *trace(size_t) {
    std::vector<uintptr_t> addresses;
    _Unwind_Backtrace(collect, &addresses);
    addresses.erase(addresses.begin());
    expected[addresses]++;
    return nullptr;
}

// Both calls are made from one place, so that both see the same stack.
NAMED void probe(int = 0) {
    static void *(*volatile const calls[])(size_t) = {malloc, trace};
    for (int index = 0; index < OPAQUE(2); index++)
        free(calls[index](12345));
}

#define KEEP_FRAME(value) __asm__ volatile("" : : "r"(value) : "memory")

template <int> __attribute__((noinline)) void twin(int depth) {
    depth > 0 ? twin<2>(depth - 1) : probe();
    KEEP_FRAME(depth);
}

NAMED void realigned(size_t size) {
    alignas(128) char aligned[128];
    void *variable = alloca(size);
    probe();
    KEEP_FRAME(aligned);
    KEEP_FRAME(variable);
}

NAMED void huge_frame() {
    char bytes[300000];
    probe();
    KEEP_FRAME(bytes);
}

// Its CFA is in a register that the cached rules do not follow.
extern "C" void odd_assembly();
#ifdef __aarch64__
__asm__(
    ".text\n.p2align 2\nodd_assembly:\n.cfi_startproc\n"
    "stp x19, x30, [sp, -16]!\n.cfi_def_cfa_offset 16\n.cfi_offset x19, -16\n.cfi_offset x30, -8\n"
    "mov x19, sp\n.cfi_def_cfa_register x19\nsub sp, sp, 64\nmov x0, 0\n"
    "bl probe\nmov sp, x19\nldp x19, x30, [sp], 16\n.cfi_def_cfa sp, 0\nret\n.cfi_endproc");
#else
__asm__(".text\nodd_assembly:\n.cfi_startproc\n"
        "pushq %rbx\n.cfi_def_cfa_offset 16\n.cfi_offset %rbx, -16\n"
        "movq %rsp, %rbx\n.cfi_def_cfa_register %rbx\nsubq $64, %rsp\nxorl %edi, %edi\n"
        "call probe\nmovq %rbx, %rsp\npopq %rbx\n.cfi_def_cfa %rsp, 8\nret\n.cfi_endproc");
#endif

static int compare(const void *, const void *) {
    probe();
    return 0;
}

static void in_coroutine() {
    probe();
    REQUIRE(raise(SIGUSR1) == 0);
}

static void *in_thread(void *) {
    twin<0>(3);
    return nullptr;
}

static void once_each() {
    huge_frame();
    odd_assembly();
    REQUIRE(raise(SIGUSR1) == 0 && raise(SIGUSR2) == 0);

    static char stack[1 << 16];
    static ucontext_t caller, coroutine;
    getcontext(&coroutine);
    coroutine.uc_stack = {stack, 0, sizeof stack};
    coroutine.uc_link = &caller;
    makecontext(&coroutine, in_coroutine, 0);
    swapcontext(&caller, &coroutine);

    pthread_t thread;
    REQUIRE(pthread_create(&thread, nullptr, in_thread, nullptr) == 0);
    pthread_join(thread, nullptr);
}

int main() {
    static char signal_stack[1 << 16];
    stack_t alternate = {signal_stack, 0, sizeof signal_stack};
    struct sigaction action = {};
    action.sa_handler = probe;
    sigaction(SIGUSR1, &action, nullptr);
    action.sa_flags = SA_ONSTACK;
    REQUIRE(sigaction(SIGUSR2, &action, nullptr) == 0 && sigaltstack(&alternate, nullptr) == 0);

    static void (*volatile const twins[])(int) = {twin<0>, twin<1>, twin<2>};
    for (unsigned round = 0; round < OPAQUE(3000U); round++) {
        twins[round * round / 7 % 3](round % 5 ? 6 : 0);
        realigned(16 + round % 3 * 160);
        size_t count = 1;
        lfind(&round, &round, &count, 1, compare);
        if (round % 1000 == 999)
            once_each();
    }
    for (const auto &[addresses, count] : expected) {
        printf("%ld", count);
        for (uintptr_t address : addresses)
            printf(" 0x%zx", address);
        puts("");
    }
}
