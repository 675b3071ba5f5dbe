// Profile, plan, rebuild and run, on each processor.
// RUN: build -O2 && make_plan
// RUN: build_planned -O2 "${target[@]}" -o app && never_says messages .
// RUN: run_quietly ./app && says stdout '^hot cold$'
// RUN: build_planned -O2 "${target[@]}" -fPIC -o app && run_quietly ./app
// RUN: says stdout '^hot cold$'
// ALSO-ON: aarch64, with each page size
#include "cold.h"
#include "placement.h"

ALLOCATOR(wrapper)

int main(void) {
    char *busy = wrapper(100);
    char *idle = wrapper(100000);
    touch(busy, 1000000);
    hold_for_half_the_run();
    printf("%s %s\n", heap_of(busy), heap_of(idle));
}
