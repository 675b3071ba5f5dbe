#include "record/sampler.h"

#include "base/system.h"

#define STREAM_STEP UINT64_C(0x9e3779b97f4a7c15)
#define LN_2 0.6931471805599453

uint64_t sampler_interval_bytes;
THREAD_LOCAL uint64_t sampler_left_bytes;

static _Atomic uint64_t process_stream; /* seeds each thread's */
static uint64_t dither_stream;
static THREAD_LOCAL bool has_drawn;
static THREAD_LOCAL uint64_t thread_stream;
static THREAD_LOCAL uint64_t left_at_pick_bytes;

/* A stream is a counter, and this makes its values look independent (the SplitMix generator). */
static uint64_t scramble(uint64_t value) {
    value = (value ^ value >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    value = (value ^ value >> 27) * UINT64_C(0x94d049bb133111eb);
    return value ^ value >> 31;
}

static void seed_process(uint64_t seed) {
    process_stream = scramble(seed);
    dither_stream = scramble(process_stream); /* no thread's: they add a step first */
}

static void seed_thread(void) {
    thread_stream = scramble(process_stream += STREAM_STEP);
}

/* -ln(bits / 2^64), for bits that are not zero. The runtime cannot count on libm. */
static double negative_log(uint64_t bits) {
    unsigned exponent = floor_log2(bits);
    double mantissa = (double)(bits << (63 - exponent) >> 11) * 0x1p-52; /* from 1 to 2 */
    /* ln m = 2 (z + z^3 / 3 + z^5 / 5 + ...), where z = (m - 1) / (m + 1) is below a third. */
    double z = (mantissa - 1) / (mantissa + 1);
    double series = 0;
    for (int odd = 25; odd > 0; odd -= 2)
        series = series * z * z + 1.0 / odd;
    return (64 - exponent) * LN_2 - 2 * z * series;
}

/* 1 - exp(-x), with no loss of precision for a small x. */
static double chance_of_mark(double x) {
    if (x > 40)
        return 1;
    int halvings = 0;
    for (; x > 0x1p-8; halvings++)
        x /= 2;
    double chance = x * (1 - x / 2 * (1 - x / 3 * (1 - x / 4 * (1 - x / 5))));
    for (; halvings > 0; halvings--)
        chance *= 2 - chance; /* a mark in either of two halves */
    return chance;
}

/* The whole bytes before the mark. */
static uint64_t draw_distance(void) {
    double distance =
        negative_log(scramble(thread_stream += STREAM_STEP) | 1) * (double)sampler_interval_bytes;
    return distance < 0x1p63 ? (uint64_t)(int64_t)distance : INT64_MAX;
}

void sampler_start(uint64_t interval_bytes, uint64_t seed) {
    sampler_interval_bytes = interval_bytes;
    if (interval_bytes)
        seed_process(seed ? seed : system_random());
}

void sampler_before_fork(void) {
    process_stream += STREAM_STEP;
}

void sampler_restart_after_fork(void) {
    seed_process(~process_stream);
    sampler_left_bytes = 0;
    has_drawn = false;
}

bool sampler_picks(size_t size_bytes) {
    if (!has_drawn) {
        has_drawn = true;
        seed_thread();
        sampler_left_bytes = draw_distance();
    }
    if (sampler_skips(size_bytes))
        return false;
    /* Further marks in the same block change nothing, and distances have no memory. */
    left_at_pick_bytes = sampler_left_bytes = draw_distance();
    return true;
}

bool sampler_has_skipped_since_pick(void) {
    return sampler_left_bytes != left_at_pick_bytes;
}

double sampler_weight(size_t size_bytes) {
    return 1 / chance_of_mark((double)size_bytes / (double)sampler_interval_bytes);
}

double sampler_dither(uint32_t context_id) {
    return (double)(scramble(dither_stream + context_id * STREAM_STEP) >> 40) * 0x1p-24;
}
