// Through llvm-profdata 22 to hinted calls: for merged runs, in a shared library, and by context.
// RUN: build -O2 -DLIBRARY -fPIC -shared -o libpart.so
// RUN: build -O2 ./libpart.so && run_quietly ./app
// RUN: ./app
// RUN: memprof export --format llvm-yaml -o app.yaml memprof.profraw.*
// RUN: says app.yaml 'AllocCount: 2, TotalSize: 200000'
// RUN: llvm-profdata-22 merge app.yaml -o app.profile
// RUN: use=(clang++-22 -O2 -g -I"$tests/support" -fmemory-profile-use=app.profile \
// RUN:     -mllvm -memprof-ave-lifetime-cold-threshold=0 "$source")
// RUN: "${use[@]}" -DLIBRARY -mllvm -optimize-hot-cold-new -S -emit-llvm -o library.ll && check LIBRARY library.ll
// RUN: "${use[@]}" -flto=thin -fuse-ld=lld -fPIC -shared \
// RUN:     -Wl,-mllvm,-enable-memprof-context-disambiguation \
// RUN:     -Wl,-mllvm,-optimize-hot-cold-new,-mllvm,-supports-hot-cold-new -o cloned
// RUN: llvm-nm cloned >symbols && says symbols 'wrapper.*memprof.1'
// RUN: says symbols __hot_cold_t
//
// LIBRARY-LABEL: define {{.*}} @make_cold(
// LIBRARY: call {{.*}} @_Znam12__hot_cold_t(i64 {{.*}}100000, i8 1)
// LIBRARY-LABEL: define {{.*}} @make_hot(
// LIBRARY-NOT: i8 1)
// LIBRARY: ret ptr
#include "test.h"

NAMED char *make_cold();
NAMED char *make_hot();

#ifdef LIBRARY
static inline char *inlined(size_t size) {
    return new char[size];
}

char *make_cold() {
    return inlined(100000);
}

char *make_hot() {
    return inlined(64);
}
#else
static __attribute__((noinline)) char *wrapper(size_t size) {
    char *block = new char[size]; // inside a macro, clang 19 and 22 would differ on its column
    return OPAQUE(block);
}

int main() {
    char *blocks[] = {make_cold(), wrapper(50000), make_hot(), wrapper(32)};
    touch(blocks[2], 1000000);
    touch(blocks[3], 1000000);
}
#endif
