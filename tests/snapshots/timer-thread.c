// The runtime's thread takes a dump signal that the program blocks, and answers setuid's signal.
// RUN: build -O1 && run_quietly MEMPROF_OPTIONS=dump_signal=USR2 timeout 300 ./app
// RUN: expect_files 4
// RUN: read_profiles *.snapshot-0001 && expect kept allocations=2
#include "test.h"

#include <signal.h>
#include <sys/wait.h>

ALLOCATOR(kept)

int main(void) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    pid_t child = fork();
    REQUIRE(setuid(getuid()) == 0);
    touch(kept(10), 1);
    kill(getpid(), SIGUSR2);
    char name[64];
    snprintf(name, sizeof name, "memprof.profraw.%d.snapshot-0001", getpid());
    while (access(name, F_OK) != 0)
        usleep(1000);
    REQUIRE(child == 0 || waitpid(child, NULL, 0) == child);
}
