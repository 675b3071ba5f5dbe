// However the process ends, its status and output are those of the native program, and it leaves
// one profile.
// RUN: build -O1 -w && build_native -O1 -w
// RUN: for how in return exit _exit _Exit quick_exit pthread_exit busy_exit abort assert abort_handled \
// RUN:     abort_ignored segv overflow overflow_in_thread overflow_in_malloc division trap pipe once \
// RUN:     exit_in_handler second_exit late_crash kill_from_thread 1 2 3 10 14 15 24 34; do \
// RUN:     echo $how; \
// RUN:     same_as_native $how; \
// RUN:     expect_files 1; \
// RUN:     expect 'kept<main' allocations=1 accesses=7 live_blocks=1; \
// RUN: done
// RUN: run MEMPROF_OPTIONS=dump_interval_ms=100000 ./app pthread_exit && expect '\(run\)' reason=1
#include "test.h"

#include <assert.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/time.h>

ALLOCATOR(kept)

static volatile bool is_churning;

static void *churn(void *unused) {
    for (;; is_churning = true)
        free(OPAQUE((char *)malloc(100)));
    return unused;
}

static void await_churn(void) {
    while (!is_churning)
        sched_yield();
}

NAMED void *recurse(void *allocates) {
    if (allocates)
        free(OPAQUE((char *)malloc(100)));
    return OPAQUE(true) ? OPAQUE((char *)recurse(allocates)) : NULL;
}

static pthread_t main_thread;

static void *outlive_main(void *unused) {
    REQUIRE(pthread_join(main_thread, NULL) == 0);
    return unused;
}

// These wait until the main thread is past its exit handlers and is writing the profile, which it
// does with signals blocked. The native program ends before that.
static volatile bool is_exiting;

static void note_exit(void) {
    is_exiting = true;
}

static bool main_thread_blocks_signals(void) {
    char status[4096] = "";
    int file = open("/proc/self/status", O_RDONLY);
    REQUIRE(read(file, status, sizeof status - 1) > 0 && close(file) == 0);
    uint64_t blocked = strtoull(strstr(status, "SigBlk:") + strlen("SigBlk:"), NULL, 16);
    return blocked >> (SIGTERM - 1) & 1;
}

static void *end_too_late(void *by_crash) {
    while (!is_exiting || !main_thread_blocks_signals())
        sched_yield();
    if (by_crash)
        abort();
    exit(77);
}

// Enough live blocks to make the dump slow.
static void race_with_exit(void *by_crash) {
    pthread_t thread;
    for (int count = 0; count < 6000000; count++)
        OPAQUE((char *)malloc(1));
    atexit(note_exit);
    pthread_create(&thread, NULL, end_too_late, by_crash);
    exit(9);
}

static void *kill_and_exit(void *unused) {
    kill(getpid(), SIGTERM);
    _exit(unused != NULL);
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
    main_thread = pthread_self();
    pthread_t thread;
    int ends[2];
    ON("return", return 3)
    ON("exit", exit(4))
    ON("_exit", _exit(5))
    ON("_Exit", _Exit(6))
    ON("quick_exit", quick_exit(7))
    ON("pthread_exit", pthread_create(&thread, NULL, outlive_main, NULL), pthread_exit(NULL))
    ON("busy_exit", pthread_create(&thread, NULL, churn, NULL), await_churn(), exit(8))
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
    ON("second_exit", race_with_exit(NULL))
    ON("late_crash", race_with_exit(&thread))
    ON("kill_from_thread", pthread_create(&thread, NULL, kill_and_exit, NULL), pause())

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
