// Unsampled calls go to the program's allocator, be it jemalloc or one that cannot tell a block's
// size, and blocks keep their contents as realloc moves them between that and ours.
// RUN: build_native -O1 -DALLOCATOR_LIBRARY -fPIC -shared -o libbump.so && build_native -O1 -g
// RUN: run_quietly LD_PRELOAD="$preload ./libbump.so" MEMPROF_OPTIONS=sample_interval=4096:sample_seed=1 ./native
// RUN: test "$(<stdout)" -gt 15000
// RUN: expect main 'allocations>=20000' 'allocations<=40000'
// RUN: run_quietly LD_PRELOAD="$preload libjemalloc.so.2" MEMPROF_OPTIONS=sample_interval=4096:sample_seed=1 ./native
// RUN: expect main 'allocations>=20000' 'allocations<=40000'
// RUN: run_quietly LD_PRELOAD="$preload libjemalloc.so.2" ./native && expect main allocations=30000
// RUN: run LD_PRELOAD="libjemalloc.so.2 $preload" ./native && says stderr 'malloc comes from .*jemalloc'
// RUN: expect_files 0
#include "test.h"

#ifdef ALLOCATOR_LIBRARY
extern "C" {
long bump_calls;
alignas(16) static char arena[200 << 20];
static size_t used;

void *malloc(size_t size) noexcept {
    bump_calls++;
    char *block = arena + used + 16;
    ((size_t *)block)[-1] = size;
    used += (size + 31) / 16 * 16;
    return block;
}

void *calloc(size_t count, size_t size) noexcept {
    return malloc(count * size);
}

void free(void *block) noexcept {
    REQUIRE(!block || (block > arena && block < arena + used));
}

void *realloc(void *old, size_t size) noexcept {
    free(old);
    size_t old_size = old ? ((size_t *)old)[-1] : 0;
    void *block = malloc(size);
    return old ? memcpy(block, old, old_size < size ? old_size : size) : block;
}
}
#else
extern "C" long bump_calls __attribute__((weak));

int main() {
    for (size_t round = 0; round < 10000; round++) {
        size_t size = 100 + round % 2000;
        char *block = OPAQUE((char *)calloc(size, 1));
        REQUIRE(block[size - 1] == 0);
        memset(block, (char)round, size);
        block = OPAQUE((char *)realloc(block, 2 * size));
        REQUIRE(block[0] == (char)round && block[size - 1] == (char)round);
        free(block);
        delete[] OPAQUE(new char[size]);
    }
    printf("%ld\n", &bump_calls ? bump_calls : 0);
}
#endif
