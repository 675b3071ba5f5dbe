// Text gives each histogram the length that stock's runtime does, and the same first buckets.
// RUN: histograms() { \
// RUN:     run_quietly MEMPROF_OPTIONS=print_text=1:log_path=stdout "$1" && \
// RUN:     grep AccessCountHistogram stdout | sort; \
// RUN: }
// RUN: compile() { \
// RUN:     "clang-$1" -fmemory-profile -mllvm -memprof-histogram -mllvm -memprof-use-callbacks -I"$tests/support" \
// RUN:         -c "$source" -o stock.o; \
// RUN: }
// RUN: link() { "clang-$1" -fmemory-profile stock.o -o stock && memprof-clang -fmemory-profile stock.o -o app; }
// RUN: for version in 19 22; do \
// RUN:     compile $version; \
// RUN:     link $version; \
// RUN:     histograms ./stock >theirs; \
// RUN:     histograms ./app | diff - theirs; \
// RUN: done
// RUN: says theirs '\[33\]: 1 0' && says theirs '\[125001\]: 1 0'
#include "test.h"

#define USE(size)                                                                                  \
    do {                                                                                           \
        char *block = malloc(size);                                                                \
        touch(block, 1);                                                                           \
        touch(block + (size) - 1, 2);                                                              \
        free(block);                                                                               \
    } while (0)

int main(void) {
    USE(1);
    USE(9);
    USE(256);
    USE(257);
    USE(1000001);
    for (size_t size = 100; size <= 300; size += 100)
        USE(size);
}
