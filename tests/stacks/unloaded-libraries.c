// Frames stay with their library when another takes its address, and when it comes back.
// RUN: for name in alpha omega; do build -O1 -DLIBRARY=$name -shared -fPIC -o $name.so; done
// RUN: build -O1 && run MEMPROF_OPTIONS=print_terse=1 ./app
// RUN: expect 'alpha<entry<use<main' contexts=1 allocations=15000 bytes=75000
// RUN: expect 'omega<entry<use<main' contexts=1 allocations=10000 bytes=50000
// RUN: says stderr ' in alpha /' && says stderr ' in omega /'
// RUN: for name in alpha omega; do \
// RUN:     llvm-profdata show --memory memprof.profraw.* --profiled-binary $name.so >shown; \
// RUN:     says shown "SymbolName: $name"; \
// RUN: done
// With sampling, the loader's blocks are seldom samples.
// RUN: for flag in -DLIBCS_CALLOC -DOWN_CALLOC; do \
// RUN:     build -O1 -fno-builtin $flag; \
// RUN:     run_quietly MEMPROF_OPTIONS=sample_interval=1M:sample_seed=1 ./app; \
// RUN:     expect 'alpha<once' allocations=3; \
// RUN:     expect 'omega<once' allocations=2; \
// RUN: done
#include "test.h"

#ifdef LIBRARY
ALLOCATOR(LIBRARY)

void entry(void) {
    free(LIBRARY(5));
}

void once(void) {
    free(LIBRARY(100 << 20));
}
#else
#include <dlfcn.h>

#ifdef OWN_CALLOC
void *calloc(size_t count, size_t size) {
    return memset(malloc(count * size), 0, count * size);
}
#endif

NAMED void *use(const char *path) {
    void *library = dlopen(path, RTLD_NOW);
    void *entry = dlsym(library, "entry");
    REQUIRE(entry && chdir("/") == 0);
    for (int round = 0; round < OPAQUE(5000); round++)
        ((void (*)(void))entry)();
    ((void (*)(void))dlsym(library, "once"))();
    REQUIRE(dlclose(library) == 0);
    return entry;
}

int main(void) {
    char directory[4096];
    REQUIRE(getcwd(directory, sizeof directory));
    void *previous = NULL;
    bool has_shared_an_address = false;
    for (int round = 0; round < OPAQUE(5); round++) {
        REQUIRE(chdir(directory) == 0);
        void *entry = use(round % 2 ? "./omega.so" : "./alpha.so");
        has_shared_an_address |= entry == previous;
        previous = entry;
    }
    REQUIRE(has_shared_an_address);
}
#endif
