// memprof run passes input, output, signals and status through, and gathers the children.
// RUN: build -O1
// RUN: mkdir temporary
// RUN: export TMPDIR=$PWD/temporary
// RUN: echo words | run_expecting 3 memprof run --by count -o saved -- ./app copy && says stdout '^words$'
// RUN: never_says stdout block
// RUN: says stderr 'app: 2 runs'
// RUN: report saved && json_is 2 '[of("kept") | .allocations] | add'
// RUN: expect_files 0
// RUN: run_expecting 134 memprof run ./app abort && says stderr 'kept +running-programs.c'
// RUN: signalled() { \
// RUN:     rm -f ready; \
// RUN:     memprof run ./app wait 2>stderr & \
// RUN:     until [[ -e ready ]]; do sleep 0.01; done; \
// RUN:     kill "-$1" $!; \
// RUN:     local status=0; \
// RUN:     wait $! || status=$?; \
// RUN:     ((status == $2)) && says stderr kept; \
// RUN: }
// RUN: signalled USR1 42 && signalled TERM 143
// RUN: run_expecting 127 memprof run ./missing && says stderr 'cannot run ./missing'
// RUN: run_expecting 126 memprof run /dev/null
// RUN: rm ready
// RUN: run_expecting 125 memprof run -o missing/saved ./app wait && test ! -e ready
// RUN: test -z "$(ls temporary)"
// RUN: run memprof run ./app daemon && says stderr '1 of its processes are still running'
// RUN: says stderr "raw profiles are in $TMPDIR"
// RUN: kill "$(<stdout)"
#include "test.h"

#include <signal.h>
#include <sys/wait.h>

ALLOCATOR(kept)

static void exit_with_42(int number) {
    exit(number * 0 + 42);
}

int main(int count, char **arguments) {
    const char *how = arguments[count - 1];
    touch(kept(10), 1);
    if (!strcmp(how, "abort"))
        abort();
    if (!strcmp(how, "wait")) {
        signal(SIGUSR1, exit_with_42);
        fclose(fopen("ready", "w"));
        sleep(300);
    }
    REQUIRE(chdir("/") == 0);
    pid_t child = fork();
    if (child == 0) {
        touch(kept(10), 1);
        return strcmp(how, "daemon") ? 0 : (int)sleep(300);
    }
    if (!strcmp(how, "daemon"))
        return printf("%d\n", child) < 0;
    wait(NULL);
    for (int byte; (byte = getchar()) != EOF;)
        putchar(byte);
    return 3;
}
