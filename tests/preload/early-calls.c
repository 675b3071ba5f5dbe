// The loader runs a library's ifunc resolvers before it has relocated the runtime. They may still
// call the functions that the runtime stands in for.
// RUN: flags=(-O1 -fno-builtin -fPIC -shared -DLIBRARY -Wl,-z,now -o libearly.so)
// RUN: ran_well() { run_quietly "$@" && expect 'kept<main' allocations=1; }
// RUN: build_native "${flags[@]}" && build -O1 ./libearly.so && ran_well ./app
// RUN: build -O1 -no-pie ./libearly.so && ran_well ./app
// RUN: build "${flags[@]}" && build -O1 ./libearly.so && ran_well ./app
// RUN: build_native -O1 ./libearly.so && ran_well LD_PRELOAD="$preload" ./native
#include "test.h"

int call_chosen(void);

#ifdef LIBRARY
static int right(void) {
    return 0;
}

__attribute__((used)) static int (*choose(void))(void) {
    char features[300];
    __builtin_memset(features, 'a', OPAQUE(sizeof features));
    memcpy(features, "avx2", OPAQUE(5));
    return strcmp(OPAQUE(features), "avx2") || strlen(features) != 4 ? NULL : right;
}

__attribute__((visibility("hidden"))) int chosen(void) __attribute__((ifunc("choose")));

int call_chosen(void) {
    return chosen();
}
#else
ALLOCATOR(kept)

int main(void) {
    kept(1);
    return call_chosen();
}
#endif
