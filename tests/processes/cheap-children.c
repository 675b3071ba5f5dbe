// The child of a fork looks only at the parts of its parent's heap that it has used, and still
// finds every block of its own and every access to an inherited one.
// RUN: build -O1 && run_quietly ./app
// RUN: expect_files 2
// RUN: expect 'own<in_child' allocations=3 live_blocks=3 accesses=0
// RUN: report memprof.profraw.* && json_is 9 '[of("inherited") | .accesses] | add'
// RUN: build_native -O0 && run_quietly LD_PRELOAD="$preload" ./native
// RUN: expect 'own<in_child' allocations=3 live_blocks=3
#include "test.h"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

enum { COUNT = 200000 };

ALLOCATOR(inherited)
ALLOCATOR(own)

static char *blocks[COUNT];

NAMED void in_child(void) {
    touch(blocks[COUNT / 2], 4);
    touch(blocks[0], 5);
    own(100); // from what the parent's thread had cached
    free(blocks[COUNT / 4]);
    own(1000); // in that block's place
    own(1 << 20);
}

int main(void) {
    free(own(100));
    for (int index = 0; index < COUNT; index++)
        blocks[index] = inherited(index ? 1000 : 1 << 20);
    // Huge pages would hide the faults.
    REQUIRE(prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0) == 0);
    if (fork() == 0) {
        in_child();
        _exit(0);
    }
    struct rusage usage;
    int status;
    REQUIRE(wait3(&status, 0, &usage) > 0 && status == 0);
    REQUIRE(usage.ru_minflt < 1500); // the heap's counters have 6,250 pages
}
