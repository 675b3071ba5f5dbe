// exec, a failed exec, vfork, spawning and daemon: each image writes its own profile, once, and
// none replaces another's.
// RUN: build -O1 -w
// RUN: for how in execl execle execlp execv execve execvp execvpe fexecve execveat; do \
// RUN:     run_expecting 9 PATH="/nowhere:$PWD" ./app $how; \
// RUN:     expect_files 2; \
// RUN:     expect before allocations=1; \
// RUN:     expect after allocations=1; \
// RUN: done
// RUN: run_quietly ./app failed && expect_files 1
// RUN: expect 'before|after' allocations=2
// RUN: run_quietly ./app spawn && expect_files 3
// RUN: expect before allocations=1
// RUN: expect after allocations=3
// RUN: run_quietly sh -c './app daemon | cat' && expect_files 2
// RUN: expect 'before|after' allocations=2
// RUN: run_quietly sh -c 'echo mine >memprof.profraw.$$; exec ./app failed' && expect_files 2
// RUN: test "$(cat memprof.profraw.*[0-9][0-9])" = mine
// RUN: read_profiles memprof.profraw.*.1 && expect before allocations=1
#include "test.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>

ALLOCATOR(before)
ALLOCATOR(after)

#define ON(name) if (!strcmp(how, name))

static void require_status(pid_t child, int expected) {
    int status;
    REQUIRE(waitpid(child, &status, 0) == child && WEXITSTATUS(status) == expected);
}

int main(int count, char **arguments) {
    const char *how = arguments[count - 1];
    ON("second") {
        REQUIRE(count == 2 && getenv("PATH"));
        return after(1) ? 9 : 1;
    }
    before(1);
    char *next[] = {"app", "second", NULL};
    ON("execl") execl("app", "app", "second", NULL);
    ON("execle") execle("app", "app", "second", NULL, environ);
    ON("execlp") execlp("app", "app", "second", NULL);
    ON("execv") execv("app", next);
    ON("execve") execve("app", next, environ);
    ON("execvp") execvp("app", next);
    ON("execvpe") execvpe("app", next, environ);
    ON("fexecve") fexecve(open("app", O_RDONLY), next, environ);
    ON("execveat") execveat(AT_FDCWD, "app", next, environ, 0);
    ON("failed") {
        REQUIRE(execv("/nowhere", next) == -1 && errno == ENOENT);
        REQUIRE(execv("/", next) == -1 && errno == EACCES);
    }
    ON("spawn") {
        for (volatile int round = 0; round < 2; round++) {
            pid_t child = vfork();
            if (child == 0) {
                signal(SIGTERM, SIG_IGN);
                execv(round ? "app" : "/", next);
                _exit(7);
            }
            require_status(child, round ? 9 : 7);
        }
        REQUIRE(signal(SIGTERM, SIG_DFL) == SIG_DFL && system("exit 3") == 3 << 8);
        pid_t child;
        REQUIRE(posix_spawn(&child, "app", NULL, NULL, next, environ) == 0);
        require_status(child, 9);
    }
    ON("daemon") REQUIRE(daemon(0, 1) == 0);
    after(1);
}
