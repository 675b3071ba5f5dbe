// The summary says what no call can separate.
// ALSO-ON: aarch64
// RUN: build -O1 && make_plan
// RUN: check SUMMARY summary
// RUN: build_planned -O1 && run_quietly ./planned
// RUN: says stdout '^cold hot ordinary ordinary ordinary ordinary$'
//
// SUMMARY: cold 293 KiB {{.*}} found
// SUMMARY-NEXT: 97.7 KiB {{.*}} separated (33%), by 1 call site
// SUMMARY-NEXT: 195 KiB {{.*}} not separated: every call in their stacks
#include "cold.h"
#include "placement.h"

ALLOCATOR(wrapper)

static char *blocks[6];

NAMED char *with_index(void) {
    blocks[1] = wrapper(100);
    return wrapper(100000);
}

// Which of its blocks is cold depends on the caller too.
NAMED void crossed(char **pair, size_t first_size, size_t second_size) {
    pair[0] = wrapper(first_size);
    pair[1] = wrapper(second_size);
}

int main(void) {
    blocks[0] = with_index();
    crossed(blocks + 2, 100000, 100);
    crossed(blocks + 4, 100, 100000);
    touch(blocks[1], 100000);
    touch(blocks[3], 100000);
    touch(blocks[4], 100000);
    hold_for_half_the_run();
    for (int index = 0; index < 6; index++)
        printf("%s%c", heap_of(blocks[index]), index < 5 ? ' ' : '\n');
}
