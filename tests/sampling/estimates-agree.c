// Estimates agree with the known totals. A figure that must be within 10% rests on 1,500 samples
// or more, so its standard error is under 2.6%; and the seeds are fixed.
// RUN: near() { expect "$1" "$2>=$(($3 * 90 / 100))" "$2<=$(($3 * 110 / 100))"; }
// RUN: patterns() { \
// RUN:     near small allocations 1000000 && \
// RUN:     near small bytes 16000000 && \
// RUN:     near small temporary 1000000 && \
// RUN:     expect small 'samples<=5000' && \
// RUN:     expect large allocations=100 bytes=100000000 samples=100 && \
// RUN:     near mixed bytes 25097500 && \
// RUN:     expect mixed 'allocations>=30000' 'allocations<=70000' && \
// RUN:     near odd bytes 8192000 && \
// RUN:     near even bytes 8192000 && \
// RUN:     near empty allocations 8000000 && \
// RUN:     near once allocations 4000 && \
// RUN:     near kept live_bytes 10000000 && \
// RUN:     near kept peak_bytes 10000000 && \
// RUN:     expect kept temporary=0; \
// RUN: }
// RUN: build -O1 && build_native -O1 -g
// RUN: for seed in 1 2; do \
// RUN:     run_quietly MEMPROF_OPTIONS=sample_interval=4096:sample_seed=$seed ./app; \
// RUN:     patterns; \
// RUN:     near small accesses 3000000; \
// RUN: done
// RUN: run_quietly LD_PRELOAD="$preload" MEMPROF_OPTIONS=sample_interval=4K:sample_seed=3 ./native
// RUN: patterns
// RUN: mv memprof.profraw.* fine
//
// Reports and pprof say so, and different intervals add up.
// RUN: memprof report fine >text && says text 'estimates, from [0-9]+ samples at an interval of 4096'
// RUN: says text 'estimated from 100 samples'
// RUN: memprof export --format pprof -o pprof fine
// RUN: GOCACHE=$build/tests/go-cache PPROF_TMPDIR=$PWD go tool pprof -raw pprof >decoded
// RUN: says decoded '^Period: 4096'
// RUN: says decoded 'Comment: Figures are estimates'
// RUN: run memprof run --sample 8K -o coarse ./native
// RUN: memprof merge -o both fine coarse
// RUN: report both && says report.json '4096 to 8192'
// RUN: json_is '[true,true]' '[.estimated, (of("small") | .bytes > 28000000 and .bytes < 36000000)]'
//
// A thread's first allocation is as unlikely to be sampled as any, and no interval overflows.
// RUN: run_quietly MEMPROF_OPTIONS=sample_interval=100000000:sample_seed=1 ./app
// RUN: report memprof.profraw.* && json_is true '[of("once").samples] | (add // 0) <= 2'
// RUN: run_quietly MEMPROF_OPTIONS=sample_interval=9223372036854775807 ./app && expect '[a-z]+<main' contexts=0
// RUN: run_quietly MEMPROF_OPTIONS=sample_interval=1:sample_seed=1 ./app && expect large allocations=100
// RUN: near empty allocations 8000000
// RUN: expect '[a-z]+<main' contexts=7
#include "test.h"

#include <pthread.h>

ALLOCATOR(small)
ALLOCATOR(large)
ALLOCATOR(mixed)
ALLOCATOR(odd)
ALLOCATOR(even)
ALLOCATOR(empty)
ALLOCATOR(once)
ALLOCATOR(kept)

static void *allocate_once(void *unused) {
    free(once(2048));
    return unused;
}

int main(void) {
    for (int index = 0; index < 1000000; index++) {
        char *block = small(16);
        touch(block, 3);
        free(block);
    }
    for (int index = 0; index < OPAQUE(100); index++)
        free(large(1000000));
    for (size_t index = 0; index < 50000; index++)
        free(mixed(index % 100 ? 5 : 49700));
    // Their period is the interval, so evenly spaced marks would find only one of them.
    for (int index = 0; index < OPAQUE(4000); index++) {
        free(odd(2048));
        free(even(2048));
    }
    for (int index = 0; index < 8000000; index++)
        free(empty(0));
    for (int index = 0; index < 4000; index++) {
        pthread_t thread;
        REQUIRE(pthread_create(&thread, NULL, allocate_once, NULL) == 0);
        pthread_join(thread, NULL);
    }
    for (int index = 0; index < 100000; index++)
        kept(100);
}
