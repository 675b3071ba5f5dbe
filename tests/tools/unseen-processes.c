// memprof run says when a process is missing from its report.
// RUN: build_native -O1 && build_native -O1 -static -o static
// RUN: run memprof run env -i ./native && says stderr '^memprof: ./native is not in the report'
// RUN: run memprof run env LD_PRELOAD= ./native && says stderr './native is not in the report'
// RUN: run memprof run sh -c './static; ./static; true' && says stderr './static and others are not'
// RUN: run memprof run sh -c './native; env missing; env ./native' && never_says stderr 'not in the report'
// A daemon may overwrite its environment with its title.
// RUN: run TMPDIR="$PWD" memprof run ./native daemon && kill "$(<stdout)"
// RUN: says stderr '1 of its processes are still running'
#include "test.h"

int main(int count, char **arguments) {
    if (count == 1 || !arguments)
        return 0;
    for (char **variable = environ; *variable; variable++)
        memset(*variable, 0, strlen(*variable));
    pid_t child = fork();
    return child ? printf("%d\n", child) < 0 : pause();
}
