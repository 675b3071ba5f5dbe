#include "base/clock.h"

#include "base/libc.h"

#include <sched.h>
#include <sys/rseq.h>

#define NS_PER_MS 1e6

struct clock_state clock_state;

struct reading {
    uint64_t ticks;
    uint64_t ns;
};
static struct reading start;
static _Atomic double ms_per_tick;
static _Atomic uint64_t measured_over_ticks;

static uint64_t read_ns(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

uint64_t clock_monotonic_ns(void) {
    return read_ns(CLOCK_MONOTONIC);
}

uint64_t clock_unix_ns(void) {
    return read_ns(CLOCK_REALTIME);
}

/* Both clocks at one instant: the tightest of a few tries, since the thread can be preempted. */
static struct reading read_both(void) {
    struct reading best = {0};
    uint64_t best_gap = UINT64_MAX;
    for (int attempt = 0; attempt < 3; attempt++) {
        uint64_t before = clock_ticks();
        uint64_t ns = clock_monotonic_ns();
        uint64_t gap = clock_ticks() - before;
        if (gap < best_gap) {
            best_gap = gap;
            best = (struct reading){before + gap / 2, ns};
        }
    }
    return best;
}

void clock_start(void) {
    clock_state.uses_cycles = arch_cycles_are_steady();
    /* Where the kernel has no rseq, glibc leaves a negative id there. */
    clock_state.cpu_id_offset = __rseq_offset + (ptrdiff_t)offsetof(struct rseq, cpu_id);
    start = read_both();
}

unsigned clock_current_cpu_slow(void) {
    int cpu = sched_getcpu();
    return cpu < 0 ? 0 : (unsigned)cpu;
}

double clock_measure_ns_per_tick(void) {
    struct reading now = read_both();
    if (!clock_state.uses_cycles || now.ticks <= start.ticks || now.ns <= start.ns)
        return 1;
    return (double)(now.ns - start.ns) / (double)(now.ticks - start.ticks);
}

uint64_t clock_whole_ms_slow(uint64_t ticks) {
    /* A rate is good for spans up to about the length of the one that it was measured over. */
    if (ticks / 2 >= LOAD_ACQUIRE(&measured_over_ticks)) {
        double ns_per_tick = clock_measure_ns_per_tick();
        STORE_RELAXED(&ms_per_tick, ns_per_tick / NS_PER_MS);
        STORE_RELAXED(&clock_state.ticks_in_1_ms, (uint64_t)(NS_PER_MS / 2.0 / ns_per_tick));
        STORE_RELEASE(&measured_over_ticks, clock_ticks() - start.ticks);
    }
    return (uint64_t)((double)ticks * LOAD_RELAXED(&ms_per_tick));
}
