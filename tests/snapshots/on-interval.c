// Periodic snapshots come when the program is idle, and in its children. After SIGKILL at any
// moment the last one is whole.
// RUN: build -O1
// RUN: for mode in idle busy busy busy; do \
// RUN:     run_expecting 137 MEMPROF_OPTIONS=dump_interval_ms=2 timeout 300 ./app $mode; \
// RUN:     expect_files 2; \
// RUN:     expect kept allocations=2 accesses=6; \
// RUN:     expect '\(run\)' reason=12 threads=0 unrecorded=0; \
// RUN: done
#include "test.h"

#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>

ALLOCATOR(kept)

// Waits for the profile to be replaced a few times, without being interrupted.
static void await_snapshots(bool is_busy) {
    char name[64];
    snprintf(name, sizeof name, "memprof.profraw.%d", getpid());
    struct stat last = {0}, now;
    for (int seen = 0; seen < 5;) {
        REQUIRE(is_busy || usleep(1000) == 0);
        for (int round = 0; is_busy && round < 1000; round++)
            free(OPAQUE((char *)malloc(100)));
        if (stat(name, &now) == 0 && now.st_mtim.tv_nsec != last.st_mtim.tv_nsec) {
            last = now;
            seen++;
        }
    }
}

int main(int count, char **arguments) {
    pid_t child = fork();
    touch(kept(10), 3);
    await_snapshots(!strcmp(arguments[count - 1], "busy"));
    REQUIRE(child == 0 || waitpid(child, NULL, 0) == child);
    raise(SIGKILL);
}
