/* Chooses the blocks to record when sample_interval is set.
 *
 * Think of the bytes that a thread allocates as a line, with marks on it at exponentially
 * distributed distances whose mean is the interval. A block is sampled if a mark falls in it. That
 * has the probability 1 - exp(-size / interval) whatever came before, so no pattern in the program
 * can bias it, and a sample stands for the reciprocal of that many blocks. */
#ifndef MEMPROF_RECORD_SAMPLER_H
#define MEMPROF_RECORD_SAMPLER_H

#include "base/compiler.h"

/* 0 unless the mode has MODE_SAMPLING. */
extern HIDDEN uint64_t sampler_interval_bytes;

/* Before the next mark. 0 if every block is recorded, or this thread has drawn no distance yet. */
extern HIDDEN THREAD_LOCAL uint64_t sampler_left_bytes;

/* Called while the process has one thread. A seed of 0 means a random one. */
void sampler_start(uint64_t interval_bytes, uint64_t seed);

/* Between them, these give a child a random stream of its own. */
void sampler_before_fork(void);
void sampler_restart_after_fork(void);

/* Returns true, having counted the block, if it is certainly not a sample. A size of zero is left
 * to sampler_picks. */
FAST_PATH bool sampler_skips(size_t size_bytes) {
    if (size_bytes - 1 >= sampler_left_bytes)
        return false;
    sampler_left_bytes -= size_bytes;
    return true;
}

/* The whole decision, for when there is an interval. `size_bytes` is not zero. */
bool sampler_picks(size_t size_bytes);

/* Whether this thread has allocated since its last sample. */
bool sampler_has_skipped_since_pick(void);

/* How many blocks a sample of this size, which is not zero, stands for. */
double sampler_weight(size_t size_bytes);

/* What a context adds to an estimate before rounding it down, spread evenly from 0 to 1. It is the
 * same in all snapshots of a run, and independent between runs, so that rounding adds no bias to a
 * sum over contexts or over runs. */
double sampler_dither(uint32_t context_id);

#endif
