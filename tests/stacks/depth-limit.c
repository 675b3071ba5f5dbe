// A stack is marked as cut only if frames were left out, and the limit can be 1024.
// ALSO-ON: aarch64, with each page size
// RUN: build -O1 && run_quietly MEMPROF_OPTIONS=malloc_context_size=1024 ./app 900
// RUN: expect '(deep<)+main' cut=0 && depth=$(grep -o 'depth=9..' profile.table | cut -c7-)
// RUN: run_quietly MEMPROF_OPTIONS=malloc_context_size=$((depth + 1)) ./app 900 && expect deep cut=0
// RUN: run_quietly MEMPROF_OPTIONS=malloc_context_size=$depth ./app 900 && expect deep cut=1
// RUN: run_quietly MEMPROF_OPTIONS=malloc_context_size=1024 ./app 5000 && expect deep cut=1 depth=1023
#include "test.h"

NAMED char *deep(long depth) {
    return OPAQUE(depth > 0 ? deep(depth - 1) : (char *)malloc(1));
}

int main(int count, char **arguments) {
    for (int round = 0; round < OPAQUE(5000); round++)
        free(deep(strtol(arguments[count - 1], NULL, 10)));
}
