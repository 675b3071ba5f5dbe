// Whatever a resolver calls runs before the runtime has started. It must not crash, and it is
// counted when it runs again later. The helper is in a file of its own and is called through a
// pointer; the resolvers are compiled with and without the pass.
// ALSO-ON: aarch64
// RUN: plain() { clang "${target[@]}" -I"$tests/support" "$source" "$@"; }
// RUN: counted() { \
// RUN:     run_quietly "$@"; \
// RUN:     read_profiles memprof.profraw.*; \
// RUN:     says profile.table '\saccesses=3\s.*\sbytes=77\s'; \
// RUN: }
// RUN: build -O1 -fPIC -c -DHELPER -o helper.o && build -O1 -fPIC -c -DRESOLVER -o resolver.o
// RUN: build -O1 -c -DMAIN -o main.o
// RUN: plain -O1 -fPIC -c -DRESOLVER -o plain-resolver.o
//
// In the executable:
// RUN: linked() { for linker in bfd lld; do build -fuse-ld=$linker helper.o main.o "$@" && counted ./app || exit; done; }
// RUN: linked resolver.o -no-pie && linked plain-resolver.o -Wl,-z,lazy && linked plain-resolver.o -Wl,-z,now
//
// In a library, which the loader relocates before the executable:
// RUN: for linker in bfd lld; do \
// RUN:     for binding in lazy now; do \
// RUN:         build -shared -fPIC -fuse-ld=$linker -Wl,-z,$binding resolver.o helper.o -o libwork.so; \
// RUN:         build -Wl,-z,$binding main.o "$PWD/libwork.so"; \
// RUN:         counted ./app; \
// RUN:     done; \
// RUN: done
//
// That library in a program without the runtime, linked and loaded later:
// RUN: plain -DMAIN "$PWD/libwork.so" -o app && run_quietly ./app
// RUN: plain -DLOADER -o app && run_quietly ./app
// RUN: is_emulated || counted LD_PRELOAD="$preload" ./app
//
// With counts by offset, also where the program has none until the library is loaded:
// RUN: is_emulated || build -O1 -fPIC -c -DHELPER -fmemprof-fields -o helper.o
// RUN: is_emulated || { build resolver.o helper.o main.o && counted ./app; }
// RUN: is_emulated || build -shared -fPIC resolver.o helper.o -o libwork.so
// RUN: is_emulated || { build main.o "$PWD/libwork.so" && counted ./app; }
// RUN: is_emulated || { build -DLOADER && counted ./app && plain -DLOADER -o app && run_quietly ./app; }
#include "test.h"

#include <dlfcn.h>

int use_table(void);

#ifdef HELPER
__attribute__((visibility("hidden"))) int has_feature(int *flags) {
    return flags[2];
}
#endif

#ifdef RESOLVER
__attribute__((visibility("hidden"))) int has_feature(int *flags);
static int (*volatile ask)(int *) = has_feature;
static int flags[4] = {[2] = 1};

ALLOCATOR(table)

static int slow(void) {
    return 1;
}

static int fast(void) {
    return 0;
}

__attribute__((used)) static int (*choose(void))(void) {
    return ask(flags) ? fast : slow;
}

// Each of these gets another kind of relocation.
int exported(void) __attribute__((ifunc("choose")));
__attribute__((visibility("hidden"))) int called(void) __attribute__((ifunc("choose")));
__attribute__((visibility("hidden"))) int stored(void) __attribute__((ifunc("choose")));
static int (*volatile const pointers[])(void) = {stored, exported};

int use_table(void) {
    int *block = (int *)table(77);
    for (int round = 0; round < 3; round++)
        ask(block);
    return exported() + called() + pointers[0]() + pointers[1]();
}
#endif

#ifdef MAIN
int exported(void);

int main(void) {
    return use_table() + exported();
}
#endif

#ifdef LOADER
int main(void) {
    void *library = dlopen("./libwork.so", RTLD_NOW);
    REQUIRE(library);
    return ((int (*)(void))dlsym(library, "use_table"))();
}
#endif
