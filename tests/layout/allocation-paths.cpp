// Profile, plan, rebuild: each block is in its heap, by whatever path it is allocated.
// RUN: build -O2 -DWRAPPERS -c -o wrappers.o
// RUN: build -O2 wrappers.o && make_plan
// RUN: says summary 'separated \((100|>99)%\)'
// RUN: cp plan first
// RUN: make_plan && cmp plan first
// RUN: placed_count() { grep -c -e '^cold cold' -e '^hot hot' stdout; }
// RUN: is_placed() { \
// RUN:     never_says messages . && \
// RUN:     run_quietly ./planned && \
// RUN:     { (($(placed_count) == 26)) || fail "$(<stdout)"; }; \
// RUN: }
// RUN: for flags in -O0 '-O2 -g' '-O3 -fPIC' '-O2 -no-pie -fno-pie' '-O2 -flto=thin -fuse-ld=lld'; do \
// RUN:     build_planned $flags -DWRAPPERS -c -o wrappers.o; \
// RUN:     build_planned $flags wrappers.o; \
// RUN:     is_placed; \
// RUN: done
// RUN: build_planned -O2 -Rpass=memprof -MD -MF depends -c -o planned.o
// RUN: says messages 'allocation-paths.cpp:[0-9]+:[0-9]+: remark: .* cold heap'
// RUN: says depends plan
// RUN: llvm-readelf -S planned.o >sections && never_says sections debug_
// RUN: build_planned -O2 -g -c -o planned.o
// RUN: llvm-readelf -S planned.o >sections && says sections debug_info
#include "cold.h"
#include "placement.h"

#include <string>
#include <vector>

void *xmalloc(size_t size);
extern void *(*allocate)(size_t size);

#ifdef WRAPPERS
void *xmalloc(size_t size) {
    return malloc(size);
}

void *(*allocate)(size_t size) = xmalloc;
#else
enum { SIZE = 4096 };

struct alignas(128) Page {
    char bytes[SIZE];
};

static inline __attribute__((always_inline)) void *inlined(size_t size) {
    return calloc(size, 1);
}

static void *aligned(size_t size) {
    void *block = nullptr;
    REQUIRE(posix_memalign(&block, 256, size) == 0);
    return block;
}

static void *tiny() {
    return OPAQUE((char *)malloc(1));
}

static void *formatted() {
    char *text = nullptr;
    REQUIRE(asprintf(&text, "%4095d", 1) > 0);
    return text;
}

static void *recursive(int depth) {
    return depth > 0 ? OPAQUE((char *)recursive(depth - 1)) : xmalloc(SIZE);
}

static void use(const char *heat, const char *name, void *block) {
    touch(block, *heat == 'h' ? 300000 : 1);
    printf("%s %s %s\n", heat, heap_of(block), name);
}

// A macro, so that several calls share one line and column.
#define USE(heat, ...) use(heat, #__VA_ARGS__, __VA_ARGS__)

template <int instance> static void every_path(const char *heat) {
    USE(heat, malloc(SIZE));
    USE(heat, inlined(SIZE));
    USE(heat, realloc(tiny(), SIZE));
    USE(heat, aligned_alloc(64, SIZE));
    USE(heat, aligned(SIZE));
    USE(heat, new char[SIZE]);
    USE(heat, new Page);
    USE(heat, xmalloc(SIZE));
    USE(heat, allocate(SIZE));
    USE(heat, recursive(OPAQUE(3)));
    USE(heat, formatted());
    USE(heat, (new std::vector<char>(SIZE))->data());
    USE(heat, (new std::string(SIZE, 'x'))->data());
}

int main() {
    every_path<1>("cold");
    every_path<2>("hot");
    hold_for_half_the_run();
}
#endif
