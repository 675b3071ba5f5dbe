// A context without frames gets a named one, and odd names stay text in every export.
// RUN: build -O1 && run_quietly MEMPROF_OPTIONS=malloc_context_size=1 ./app
// RUN: export GOCACHE=$build/tests/go-cache PPROF_TMPDIR=$PWD
// RUN: memprof export --format pprof -o pprof memprof.profraw.*
// RUN: go tool pprof -top pprof >top && says top '100B .*\[no stack\]'
// RUN: says top 'Type: alloc_space'
// RUN: memprof export --format folded -o - memprof.profraw.* >folded && says folded '^\[no stack\] 100$'
// RUN: run_quietly ./app
// RUN: memprof export --format folded --by count -o - memprof.profraw.* >folded
// RUN: says folded ';main;a:b: "c" #\?\[1m 1$'
// RUN: report memprof.profraw.* && json_is '"a;b: \"c\" #\u001b[1m"' '.contexts[0].frames[0].function'
// RUN: memprof report --by bytes memprof.profraw.* >text && says text 'a;b'
// RUN: never_says text $'\033'
// RUN: memprof export --format llvm-yaml -o yaml memprof.profraw.* && llvm-profdata-22 merge yaml -o indexed
#include "test.h"

NAMED char *odd(void) __asm__("a;b: \"c\" #\033[1m");
NAMED char *odd(void) {
    return OPAQUE((char *)malloc(100));
}

int main(void) {
    touch(odd(), 1);
}
