// Nothing is counted twice: not under LTO, where the loop below could become a call to memset, and
// not when instrumented bitcode is compiled again.
// RUN: once() { run_quietly ./app && expect block accesses=$((1000 + 2 * 12 + 2 * 250)); }
// RUN: for lto in -flto=thin -flto; do \
// RUN:     build -O2 $lto -DFILL -c -o fill.o; \
// RUN:     for linker in bfd lld; do build -O2 $lto -fuse-ld=$linker fill.o; once; done; \
// RUN: done
// RUN: build -O2 -DFILL -c -emit-llvm -o fill.bc && build -O2 fill.bc && once
// RUN: build -O2 -DFILL -c -save-temps -o fill.o && build -O2 fill.o && once
// RUN: build -O2 -DFILL -c -fmemory-profile -o fill.o && build -O2 fill.o && once
#include "test.h"

void fill(char *bytes, int stride);

#ifdef FILL
void fill(char *bytes, int stride) {
#pragma clang loop unroll(disable) vectorize(disable)
    for (long index = 0; index < 1000; index++)
        bytes[index * stride] = 0;
}
#else
ALLOCATOR(block)

int main(void) {
    char *bytes = block(4000);
    fill(bytes, 1);
    memcpy(OPAQUE(bytes) + 100, bytes, 96);
    memcpy(OPAQUE(bytes) + 2000, bytes, 2000);
    free(OPAQUE(bytes));
}
#endif
