// Profile, llvm-profdata, -fmemory-profile-use: the cold new gets the cold hint, and the hot one
// does not. With either linker, PIE or not, and with either pass.
// RUN: hints() { \
// RUN:     run_quietly ./app && \
// RUN:     llvm-profdata merge memprof.profraw.* --profiled-binary app -o app.profile && \
// RUN:     clang++ -O2 -g -I"$tests/support" -fmemory-profile-use=app.profile \
// RUN:         -mllvm -memprof-ave-lifetime-cold-threshold=0 -mllvm -optimize-hot-cold-new -S -emit-llvm "$source" \
// RUN:         -o used.ll && \
// RUN:     check CHECK used.ll; \
// RUN: }
// RUN: for flags in '' '-fuse-ld=lld' '-no-pie -fno-pie' '-fuse-ld=lld -no-pie' '-flto=thin -fuse-ld=lld' '-g0' \
// RUN:     '-fno-memprof-runtime -fmemory-profile'; do \
// RUN:     build -O2 $flags; \
// RUN:     hints; \
// RUN: done
// RUN: llvm-profdata show --memory memprof.profraw.* --profiled-binary app >shown && check SHOW shown
//
// CHECK-LABEL: define {{.*}} @make_cold(
// CHECK: call {{.*}} @_Znam12__hot_cold_t(i64 {{.*}}100000, i8 1)
// CHECK-LABEL: define {{.*}} @make_hot(
// CHECK-NOT: i8 1)
// CHECK: ret ptr
// SHOW: Version: 4
// SHOW: SymbolName: make_hot
// SHOW: SymbolName: main
// SHOW: AllocCount: 1
// SHOW-NEXT: TotalAccessCount: 1000000
// SHOW: TotalSize: 64
#include "test.h"

NAMED char *make_cold() {
    return new char[100000];
}

NAMED char *make_hot() {
    return new char[64];
}

int main() {
    char *cold = make_cold();
    char *hot = make_hot();
    touch(cold, 1);
    touch(hot, 1000000);
    delete[] cold;
    delete[] hot;
}
