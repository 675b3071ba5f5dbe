// Profile, plan, rebuild and run, on each processor.
// RUN: build -O2 && make_plan
// RUN: build_planned -O2 "${target[@]}" -o app && never_says messages . && run_quietly ./app && says stdout '^hot cold$'
// RUN: build_planned -O2 "${target[@]}" -fPIC -o app && run_quietly ./app && says stdout '^hot cold$'
// ALSO-ON: aarch64, with each page size
#include "placement.h"

ALLOCATOR(wrapper)

int main(void) {
    char *busy = wrapper(100);
    char *idle = wrapper(100000);
    touch(busy, 1000000);
    usleep(50000);
    printf("%s %s\n", heap_of(busy), heap_of(idle));
}
