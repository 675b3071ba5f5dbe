// A cache of one set gives the same counts as the default, and reports its misses.
// ALSO-ON: aarch64, with each page size
// RUN: build -O2
// RUN: counts_of ./app >default.counts && test "$(wc -l <default.counts)" -gt 64
// RUN: counts_of MEMPROF_OPTIONS=mem_info_cache_entries=1 ./app | diff default.counts -
// RUN: counts_of MEMPROF_OPTIONS=mem_info_cache_entries=7 ./app | diff default.counts -
// RUN: expect 'leaf' contexts=64 allocations=6400
// RUN: rate=print_mem_info_cache_miss_rate
// RUN: run MEMPROF_OPTIONS=$rate=1 ./app && check DEFAULT stderr
// RUN: expect leaf contexts=64
// RUN: run MEMPROF_OPTIONS=$rate=1:${rate}_details=1:mem_info_cache_entries=2 ./app
// RUN: check TWO stderr
// RUN: run_quietly MEMPROF_OPTIONS=${rate}_details=1 ./app
// DEFAULT: Overall miss rate: 0 / 6400 = 0.00%
// DEFAULT-NOT: Set
// TWO: Overall miss rate: [[#MISSES:]] / 6400 = {{[5-9][0-9]\.[0-9][0-9]}}%
// TWO-NEXT: Set 0 miss rate: [[#FIRST:]] / 3200 =
// TWO-NEXT: Set 1 miss rate: [[#MISSES-FIRST]] / 3200 =
// TWO-NOT: Set
#include "test.h"

ALLOCATOR(leaf)

NAMED char *right(unsigned path, size_t size);

// Each of the 64 paths is a stack of its own.
NAMED char *left(unsigned path, size_t size) {
    return path == 1 ? leaf(size) : (path % 2 ? right : left)(path / 2, size);
}

NAMED char *right(unsigned path, size_t size) {
    return OPAQUE(path == 1 ? leaf(size) : (path % 2 ? right : left)(path / 2, size));
}

int main(void) {
    for (unsigned step = 0; step < OPAQUE(6400U); step++) {
        char *block = left(64 + step % 64, 1 + step * 7919 % 1000);
        touch(block, step % 23);
        free(block);
    }
}
