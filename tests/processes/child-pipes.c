// What a parent reads from its child's stderr is the child's own output, and no text profile.
// RUN: build -O1 && run MEMPROF_OPTIONS=print_terse=1 ./app
// RUN: says stdout '^5 bytes$'
#include "test.h"

#include <sys/wait.h>

ALLOCATOR(kept)

int main(void) {
    int ends[2];
    REQUIRE(pipe(ends) == 0);
    if (fork() == 0) {
        touch(kept(10), 1);
        dup2(ends[1], STDERR_FILENO);
        execl("/bin/sh", "sh", "-c", "echo word >&2", NULL);
        _exit(1);
    }
    close(ends[1]);
    char byte;
    int count = 0;
    while (read(ends[0], &byte, 1) == 1)
        count++;
    wait(NULL);
    printf("%d bytes\n", count);
}
