// Threads that come and go, frees from other threads, forks, dumps and signals, all at once. Blocks
// keep their contents, and each process's profile agrees with its own tally.
// STRESS_SEED and STRESS_SECONDS vary it. A long run sees process ids come round again.
// ALSO-ON: aarch64, with each page size
// RUN: build -O2 -fmemprof-update=atomic
// qemu 7.2 crashes if the child of a threaded program starts a thread, as these dumps need.
// RUN: dumps=dump_interval_ms=37:dump_signal=USR2: && if is_emulated; then dumps=; fi
// RUN: run_quietly MEMPROF_OPTIONS=${dumps}mem_info_cache_entries=3 ./app "${STRESS_SEED:-1}" "${STRESS_SECONDS:-5}"
// RUN: says stdout ' parent$'
// RUN: says stdout ' child$'
// RUN: test "$(wc -l <stdout)" = "$(find . -name 'memprof.profraw.*' ! -name '*snapshot*' | wc -l)"
// RUN: awk 'seen[$1]++ { $1 = $1 "." seen[$1] - 1 } 1' stdout | tail -n 100 >tallies
// RUN: while read -r pid tally; do \
// RUN:     read_profiles "memprof.profraw.$pid"; \
// RUN:     expect 'obtain' ${tally% *}; \
// RUN:     expect '\(run\)' unrecorded=0; \
// RUN: done <tallies
// RUN: is_emulated || { read_profiles memprof.profraw.*.snapshot-0001 && expect obtain 'allocations>=1'; }
#include "test.h"

#include <memprof/memprof.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <time.h>

enum { THREADS = 6, SLOTS = 4096, STEPS_PER_THREAD = 30000 };

// A block starts with its size, and ends with a word made from that and its address.
struct block {
    size_t size;
};

static _Atomic(struct block *) slots[SLOTS];
static atomic_ulong allocations, bytes, accesses, handled;
static atomic_bool is_over;
static uint64_t seed;

static uint32_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33);
}

static volatile uintptr_t *last_word(struct block *block, size_t size) {
    return (uintptr_t *)((char *)block + size) - 1;
}

static size_t verify(struct block *block) {
    size_t size = *(volatile size_t *)&block->size;
    REQUIRE(*last_word(block, size) == ((uintptr_t)block ^ size));
    accesses += 2;
    return size;
}

// May reuse `old`, by realloc; frees it otherwise.
NAMED struct block *obtain(uint32_t random, struct block *old) {
    size_t limit = random % 4096 == 0 ? 6000000 : random % 64 == 0 ? 40000 : 64;
    size_t size = 8 * (2 + (random >> 12) * 97 % limit);
    size_t old_size = old ? verify(old) : 0;
    struct block *block;
    if (old && random % 5 == 0 && old_size < 1000000) {
        block = realloc(old, size);
        REQUIRE(*(volatile size_t *)&block->size == old_size);
        accesses++;
    } else if (random % 7 == 0) {
        free(old);
        block = OPAQUE((struct block *)calloc(1, size));
        REQUIRE(*last_word(block, size) == 0);
        accesses++;
    } else {
        free(old);
        block = random % 11 == 0 ? aligned_alloc(256, size) : malloc(size);
    }
    *(volatile size_t *)&block->size = size;
    *last_word(block, size) = (uintptr_t)block ^ size;
    allocations++;
    bytes += size;
    accesses += 2;
    return block;
}

static void release(struct block *block) {
    if (block)
        verify(block);
    free(block);
}

NAMED void step(uint64_t *state, unsigned depth) {
    if (depth > 0) {
        step(state, depth - 1);
        return;
    }
    struct block *old = atomic_exchange(&slots[next_random(state) % SLOTS], NULL);
    struct block *block = obtain(next_random(state), old);
    release(atomic_exchange(&slots[next_random(state) % SLOTS], block));
}

static void on_signal(int number) {
    release(obtain((uint32_t)number + 2, NULL));
    if (++handled % 64 == 0)
        REQUIRE(__memprof_profile_dump() == 0);
}

static void report(const char *role) {
    dprintf(STDOUT_FILENO, "%d allocations=%lu bytes=%lu accesses=%lu %s\n", getpid(), allocations,
            bytes, accesses, role);
}

static void fork_a_child(uint64_t *state) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before); // the child's tally starts from nothing
    pid_t child = fork();
    if (child == 0) {
        for (size_t slot = 0; slot < SLOTS; slot++)
            release(atomic_exchange(&slots[slot], NULL));
        allocations = bytes = accesses = 0;
        for (int steps = 0; steps < 2000; steps++)
            step(state, 1);
        report("child");
        _exit(0);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    int status;
    REQUIRE(waitpid(child, &status, 0) == child && status == 0);
}

static void *work(void *number) {
    uint64_t state = seed * 1000003 + (uintptr_t)number;
    for (int steps = 0; steps < STEPS_PER_THREAD; steps++)
        step(&state, next_random(&state) % 8);
    if ((uintptr_t)number % 4 == 0)
        fork_a_child(&state);
    return NULL;
}

static void *send_signals(void *unused) {
    // Even an ignored signal would interrupt waitpid under qemu.
    bool has_dump_signal = strstr(getenv("MEMPROF_OPTIONS"), "dump_signal");
    for (unsigned sent = 0; !is_over; sent++) {
        usleep(300);
        kill(getpid(), has_dump_signal && sent % 2000 == 100 ? SIGUSR2 : SIGUSR1);
    }
    return unused;
}

int main(int count, char **arguments) {
    REQUIRE(count == 3);
    seed = strtoull(arguments[1], NULL, 10);
    time_t end = time(NULL) + strtol(arguments[2], NULL, 10);
    signal(SIGUSR1, on_signal);

    // Only the workers take signals.
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, NULL);
    pthread_attr_t worker;
    pthread_attr_init(&worker);
    pthread_attr_setsigmask_np(&worker, &none);

    pthread_t sender, threads[THREADS];
    REQUIRE(pthread_create(&sender, NULL, send_signals, NULL) == 0);
    uintptr_t started = 0;
    for (; started < 2 * THREADS || time(NULL) < end; started++) {
        pthread_t *thread = &threads[started % THREADS];
        REQUIRE(started < THREADS || pthread_join(*thread, NULL) == 0);
        REQUIRE(pthread_create(thread, &worker, work, (void *)started) == 0);
    }
    for (int index = 0; index < THREADS; index++)
        pthread_join(threads[index], NULL);
    is_over = true;
    pthread_join(sender, NULL);
    REQUIRE(handled > 0);
    report("parent");
}
