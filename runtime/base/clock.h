/* When and where: a cheap clock in ticks of unknown length, and the current CPU. */
#ifndef MEMPROF_BASE_CLOCK_H
#define MEMPROF_BASE_CLOCK_H

#include "base/compiler.h"

#include <arch.h>

struct clock_state {
    bool uses_cycles;
    ptrdiff_t cpu_id_offset;        /* from the thread pointer to the id that the kernel keeps */
    _Atomic uint64_t ticks_in_1_ms; /* a lower bound until the rate has been measured */
};
extern HIDDEN struct clock_state clock_state;

void clock_start(void);
uint64_t clock_monotonic_ns(void);
uint64_t clock_unix_ns(void);
unsigned clock_current_cpu_slow(void);

FAST_PATH uint64_t clock_ticks(void) {
    return LIKELY(clock_state.uses_cycles) ? arch_read_cycles() : clock_monotonic_ns();
}

FAST_PATH unsigned clock_current_cpu(void) {
    const char *thread = __builtin_thread_pointer();
    int32_t cpu = *(const volatile int32_t *)(thread + clock_state.cpu_id_offset);
    return LIKELY(cpu >= 0) ? (unsigned)cpu : clock_current_cpu_slow();
}

/* The length of a tick, measured from start-up to now. */
double clock_measure_ns_per_tick(void);

uint64_t clock_whole_ms_slow(uint64_t ticks);

FAST_PATH uint64_t clock_whole_ms(uint64_t ticks) {
    return LIKELY(ticks < LOAD_RELAXED(&clock_state.ticks_in_1_ms)) ? 0
                                                                    : clock_whole_ms_slow(ticks);
}

#endif
