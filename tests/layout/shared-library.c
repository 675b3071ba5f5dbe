// A hinted library places its blocks in a host with the layout library, and runs in a plain one.
// RUN: build -O2 -DLIBRARY -fPIC -shared -o libpart.so
// RUN: build -O2 ./libpart.so && make_plan
// RUN: echo '{ global: work; local: *; };' >exports.map
// RUN: build_planned -O2 -DLIBRARY -fPIC -shared -Wl,--no-undefined,-Bsymbolic,--version-script=exports.map \
// RUN:     -o libpart.so
// RUN: build_planned -O2 ./libpart.so && run_quietly ./planned
// RUN: says stdout '^hot cold$'
// RUN: build_native -O2 ./libpart.so && run_quietly ./native
// RUN: says stdout '^ordinary ordinary$'
#include "cold.h"
#include "placement.h"

void work(void);

#ifdef LIBRARY
ALLOCATOR(wrapper)

void work(void) {
    char *busy = wrapper(100);
    char *idle = wrapper(100000);
    touch(busy, 100000);
    hold_for_half_the_run();
    printf("%s %s\n", heap_of(busy), heap_of(idle));
}
#else
int main(void) {
    work();
}
#endif
