// The -mllvm options of stock's pass take effect with -fmemprof-runtime too, or are refused.
// RUN: build -O1 && run_quietly ./app
// RUN: expect 'block<main' accesses=307
// RUN: build -O1 -mllvm -memprof-runtime-default-options=log_path=elsewhere && run_quietly ./app
// RUN: read_profiles elsewhere.* && expect 'block<main' accesses=307
// RUN: build -O1 -mllvm -memprof-instrument-reads=false && run_quietly ./app
// RUN: expect 'block<main' accesses=305
// RUN: build -O1 -mllvm=--memprof-instrument-writes=0 && run_quietly ./app
// RUN: expect 'block<main' accesses=2
// RUN: build -O1 -mllvm -memprof-histogram && run_quietly ./app
// RUN: expect 'block<main' accesses=307
// RUN: llvm-profdata show --memory memprof.profraw.* --profiled-binary app >shown
// RUN: says shown 'AccessHistogramValues: +300 2 5$'
// RUN: refuses 'has no -fmemprof-fields' memprof-clang -fmemprof-runtime -fmemprof-fields -mllvm -memprof-histogram \
// RUN:     "$source"
// RUN: refuses 'one 8-byte counter' memprof-clang -fmemory-profile -mllvm -memprof-mapping-granularity=128 "$source"
#include "test.h"

ALLOCATOR(block)

int main(void) {
    char *bytes = block(24);
    touch(bytes, 300);
    (void)*(volatile char *)(bytes + 8);
    (void)*(volatile char *)(bytes + 8);
    touch(bytes + 16, 5);
    free(bytes);
}
