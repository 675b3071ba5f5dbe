// However the process ends, its status and output are those of the native program, and it leaves
// one profile.
// RUN: build -O1 -w && build_native -O1 -w
// RUN: for how in return exit _exit _Exit quick_exit pthread_exit busy_exit abort assert abort_handled abort_ignored segv overflow overflow_in_thread overflow_in_malloc division trap pipe once exit_in_handler 1 2 3 10 14 15 24 34; do echo $how; same_as_native $how && expect_files 1 && expect 'kept<main' allocations=1 accesses=7 live_blocks=1 || exit; done
// RUN: run MEMPROF_OPTIONS=dump_interval_ms=100000 ./app pthread_exit && expect '\(run\)' reason=1
#include "test.h"

#include <assert.h>
#include <pthread.h>
#include <signal.h>
#include <sys/time.h>

ALLOCATOR(kept)

static void *churn(void *unused) {
    for (;;)
        free(OPAQUE((char *)malloc(100)));
    return unused;
}

NAMED void *recurse(void *allocates) {
    if (allocates)
        free(OPAQUE((char *)malloc(100)));
    return OPAQUE(true) ? OPAQUE((char *)recurse(allocates)) : NULL;
}

static void *outlive_main(void *unused) {
    usleep(20000);
    return unused;
}

static void say_and_return(int number) {
    (void)number;
    write(STDOUT_FILENO, "handled\n", 8);
}

static void raise_again(int number) {
    raise(number);
}

static void exit_now(int number) {
    exit(number);
}

#define ON(name, ...)                                                                              \
    if (!strcmp(how, name)) {                                                                      \
        __VA_ARGS__;                                                                               \
    }

int main(int count, char **arguments) {
    const char *how = arguments[count - 1];
    touch(kept(10), 7);
    printf("only exit flushes this\n");
    pthread_t thread;
    int ends[2];
    ON("return", return 3)
    ON("exit", exit(4))
    ON("_exit", _exit(5))
    ON("_Exit", _Exit(6))
    ON("quick_exit", quick_exit(7))
    ON("pthread_exit", pthread_create(&thread, NULL, outlive_main, NULL), pthread_exit(NULL))
    ON("busy_exit", pthread_create(&thread, NULL, churn, NULL), usleep(20000), exit(8))
    ON("abort", abort())
    ON("assert", close(STDERR_FILENO); assert(count == 0))
    ON("abort_handled", signal(SIGABRT, say_and_return), close(STDERR_FILENO); assert(count == 0))
    ON("abort_ignored", signal(SIGABRT, SIG_IGN), abort())
    ON("segv", touch(OPAQUE((char *)8), 1))
    ON("overflow", recurse(NULL))
    ON("overflow_in_thread", pthread_create(&thread, NULL, recurse, NULL), pause())
    ON("overflow_in_malloc", recurse(&thread))
    ON("division", return OPAQUE(count) / OPAQUE(0))
    ON("trap", __builtin_trap())
    ON("pipe", signal(SIGPIPE, SIG_DFL), pipe(ends), close(ends[0]), write(ends[1], "", 1))
    ON("once", sysv_signal(SIGTERM, raise_again), raise(SIGTERM))
    ON("exit_in_handler", signal(SIGALRM, exit_now), ualarm(20000, 0), churn(NULL))

    // A signal from outside, which will most likely find the program in malloc.
    int number = (int)strtol(how, NULL, 10);
    signal(number, SIG_DFL);
    pid_t parent = getpid();
    if (vfork() == 0) {
        char command[64];
        snprintf(command, sizeof command, "sleep 0.02; kill -%d %d", number, parent);
        execl("/bin/sh", "sh", "-c", command, NULL);
        _exit(1);
    }
    churn(NULL);
}
