// The profile is written, or one line says why not. No partial file is left, no file of the
// program's is touched, and its output and status stand.
// RUN: build -O1 -w && terse=MEMPROF_OPTIONS=print_terse=1
// RUN: written() { \
// RUN:     run_expecting 5 "$@" && says stdout '^output$' && \
// RUN:     expect_files 1 && \
// RUN:     expect kept accesses=3; \
// RUN: }
// RUN: refused() { \
// RUN:     run_expecting 5 "${@:2}" && says stdout '^output$' && \
// RUN:     expect_files 0 && \
// RUN:     test "$(wc -l <stderr)" = 1 && \
// RUN:     says stderr "^memprof: cannot write the profile to .*: $1" && \
// RUN:     test -z "$(find . -name '.memprof*')"; \
// RUN: }
// RUN: written ./app chdir
// RUN: written ./app clear_environment
// RUN: written ./app lock_memory
// RUN: written $terse ./app exhaust && says stderr ' in kept /'
// RUN: written $terse ./app reuse_stderr && test "$(<data)" = data
// RUN: says memprof.profraw-text.* ' in kept /'
// RUN: run_expecting 5 MEMPROF_OPTIONS=log_path=/proc/x ./app reuse_stderr && test "$(<data)" = data
// RUN: written $terse ./app watch_children && never_says stdout child
// RUN: written $terse ./app break_stderr
// RUN: refused 'No such file' MEMPROF_OPTIONS=log_path=/proc/nowhere/x ./app none
// RUN: refused 'Not a directory' MEMPROF_OPTIONS=log_path=app/x ./app none
// RUN: refused 'File name too long' MEMPROF_OPTIONS=log_path="$(printf %05000d 0)" ./app none
// RUN: refused 'File too large' ./app limit_files
// RUN: mkdir gone
// RUN: run_expecting 5 sh -c 'cd gone && exec ../app remove_directory' && says stderr 'No such file'
// RUN: test ! -e gone
// RUN: run_expecting 5 MEMPROF_OPTIONS=log_path=stdout sh -c 'exec ./app none >/dev/full'
// RUN: says stderr 'No space left'
// RUN: written sh -c 'ulimit -s unlimited || ulimit -s "$(ulimit -Hs)"; exec ./app none'
// RUN: written setarch -R ./app none
// RUN: run_expecting 1 sh -c 'ulimit -v 4000000; exec ./app none' && says stderr '^memprof: cannot reserve .*ulimit -v'
// RUN: written MEMPROF_OPTIONS=prnt_terse=1:malloc_context_size=deep:dump_signal=KILL:sample_interval=9000000000G \
// RUN:     ./app none
// RUN: check OPTIONS stderr
// OPTIONS: memprof: MEMPROF_OPTIONS: unknown option 'prnt_terse' is ignored; the nearest is 'print_terse'
// OPTIONS-NEXT: bad value 'deep' for malloc_context_size: expected a whole number from 1 to 1024; using 64
// OPTIONS-NEXT: bad value 'KILL' for dump_signal
// OPTIONS-NEXT: bad value '9000000000G' for sample_interval: expected a number of bytes
#include "test.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>

ALLOCATOR(kept)

static void on_child(int number) {
    write(STDOUT_FILENO, "child\n", 6 + 0 * number);
}

#define ON(name) if (!strcmp(arguments[count - 1], name))

int main(int count, char **arguments) {
    touch(kept(10), 3);
    puts("output");
    ON("chdir") REQUIRE(chdir("/") == 0);
    ON("clear_environment") clearenv();
    ON("lock_memory") REQUIRE(mlockall(MCL_CURRENT | MCL_FUTURE) == 0);
    ON("watch_children") signal(SIGCHLD, on_child);
    ON("remove_directory") REQUIRE(rmdir("../gone") == 0);
    ON("limit_files") setrlimit(RLIMIT_FSIZE, &(struct rlimit){500, 500});
    ON("exhaust") {
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){32, 32});
        while (dup(STDOUT_FILENO) >= 0) {
        }
    }
    ON("reuse_stderr") {
        close(STDERR_FILENO);
        REQUIRE(write(creat("data", 0600), "data", 4) == 4);
    }
    ON("break_stderr") {
        int ends[2];
        signal(SIGPIPE, SIG_DFL);
        REQUIRE(pipe(ends) == 0 && dup2(ends[1], STDERR_FILENO) >= 0 && close(ends[0]) == 0);
    }
    return 5;
}
