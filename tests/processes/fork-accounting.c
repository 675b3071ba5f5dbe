// The files of a family of processes add up to each allocation once, and what children do to an
// inherited block is kept apart from the MIBs.
// ALSO-ON: aarch64, with each page size
// RUN: build -O1 && run_quietly ./app
// RUN: expect_files 4
// RUN: expect 'freed_before' allocations=1 accesses=1
// RUN: expect 'inherited' allocations=2 accesses=$((2 * (2 + 3))) inherited_accesses=$((2 * (20 + 300 + 4000)))
// RUN: expect 'block<everywhere' allocations=5000
// RUN: expect 'block<in_child' allocations=2 accesses=10 inherited_accesses=6
// RUN: read_profiles "memprof.profraw.$(<stdout)" && expect '.*' allocations=1001 peak_bytes=64
// RUN: is_emulated || { \
// RUN:     llvm-profdata show --memory "memprof.profraw.$(<stdout)" --profiled-binary app >shown && \
// RUN:     says shown 'NumMibInfo: 2$'; \
// RUN: }
#include "test.h"

#include <sys/wait.h>

ALLOCATOR(freed_before)
ALLOCATOR(inherited)
ALLOCATOR(block)

static char *blocks[2];

static void touch_both(long count) {
    touch(blocks[0], count);
    touch(blocks[1] + 4000000, count);
}

NAMED void everywhere(void) {
    for (int round = 0; round < OPAQUE(1000); round++)
        free(block(8));
}

NAMED char *in_child(void) {
    char *own = block(64);
    touch(own, 5);
    return own;
}

static pid_t wait_for(pid_t child) {
    int status;
    REQUIRE(waitpid(child, &status, 0) == child && status == 0);
    return child;
}

int main(void) {
    char *early = freed_before(10);
    touch(early, 1);
    free(early);
    for (int index = 0; index < OPAQUE(2); index++)
        blocks[index] = inherited(index ? 5000000 : 50);
    touch_both(2);
    everywhere();

    pid_t child = fork();
    if (child == 0) {
        touch_both(20);
        everywhere();
        char *own = in_child();
        if ((child = fork()) == 0) {
            touch_both(300);
            touch(own, 6);
            free(blocks[0]);
            everywhere();
            exit(0);
        }
        _exit(!wait_for(child));
    }
    wait_for(child);
    if ((child = _Fork()) == 0) {
        touch_both(4000);
        free(blocks[1]);
        everywhere();
        in_child();
        _exit(0);
    }
    touch_both(3);
    everywhere();
    printf("%d\n", wait_for(child));
}
