// The program of merge-and-diff.sh.
#include "test.h"

#include <signal.h>
#include <sys/wait.h>

ALLOCATOR(varying)
ALLOCATOR(steady)

int main(int count, char **arguments) {
    char *block = varying((size_t)atoi(arguments[count - 1]));
    touch(block, 1);
    if (getenv("MEMPROF_OPTIONS"))
        raise(SIGUSR2);
    touch(block, 2);
    if (fork() == 0) {
        touch(block, 4);
        return 0;
    }
    wait(NULL);
    free(steady(1000));
}
