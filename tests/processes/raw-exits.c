// A process that ends by a system call of its own leaves a profile: always if it goes through
// libc's `syscall`, and otherwise under memprof run or with watch_exit=1.
// RUN: build -O1 && run_expecting 3 ./app by_libc && expect kept accesses=5 && expect_files 1
// RUN: run ./app exec_by_libc && expect kept accesses=5
// RUN: kept_in() { report saved && json_is "$1" '[of("kept") | .allocations, .accesses]'; }
// RUN: run_expecting 3 memprof run -o saved ./app inline && kept_in '[1,5]' && never_says stderr 'still running'
// RUN: run_expecting 3 memprof run -o saved ./app busy && kept_in '[1,5]'
// RUN: run_expecting 3 memprof run -o saved ./app failed_exec && kept_in '[1,5]'
// RUN: run_expecting 3 memprof run -o saved ./app after_abort && kept_in '[1,5]'
// RUN: run_expecting 7 ./app in_bare_thread && expect kept accesses=5
// RUN: run memprof run -o saved ./app in_child && kept_in '[2,10]'
// RUN: run memprof run -o saved sh -c './app inline; ./app inline; true' && kept_in '[2,10]'
// RUN: build_native -O0 && run_expecting 3 memprof run -o saved ./native inline && kept_in '[1,null]'
// RUN: run_expecting 3 ./app inline && expect_files 0
// RUN: run_expecting 3 MEMPROF_OPTIONS=watch_exit=1 ./app inline
// RUN: timeout 60 sh -c 'until ls memprof.profraw.*; do sleep 0.01; done' && expect kept accesses=5
// The program sees no child, and whoever reads its output sees that closed.
// RUN: MEMPROF_OPTIONS=watch_exit=1 ./app unseen | (cat && touch closed)
#include "test.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>

ALLOCATOR(kept)

static void exit_inline(long status) {
#ifdef __x86_64__
    __asm__ volatile("syscall" : : "a"(SYS_exit_group), "D"(status));
#else
    __asm__ volatile("mov x0, %0; mov x8, %1; svc 0" : : "r"(status), "i"(SYS_exit_group));
#endif
}

static void *churn(void *unused) {
    for (size_t round = 0;; round++)
        free(OPAQUE(malloc(1 + round * 7919 % 400000)));
    return unused;
}

static void ignore(int number) {
    (void)number;
}

static int leave_thread(void *unused) {
    return (int)syscall(SYS_exit, unused);
}

static int outlive_bare_thread(void) {
    static _Alignas(16) char stack[1 << 16];
    volatile pid_t id = 1;
    REQUIRE(clone(leave_thread, stack + sizeof stack,
                  CLONE_VM | CLONE_SIGHAND | CLONE_THREAD | CLONE_CHILD_CLEARTID, NULL, NULL, NULL,
                  &id) > 0);
    while (id)
        sched_yield();
    return 7;
}

int main(int count, char **arguments) {
    const char *how = arguments[count - 1];
    pthread_t thread;
    pid_t child = strcmp(how, "in_child") ? 0 : fork();
    if (!strcmp(how, "after_abort"))
        REQUIRE(signal(SIGABRT, ignore) != SIG_ERR && raise(SIGABRT) == 0);
    touch(kept(10), 5);
    if (!strcmp(how, "in_bare_thread"))
        return outlive_bare_thread();
    if (child)
        return waitpid(child, NULL, 0) != child;
    if (!strcmp(how, "by_libc"))
        syscall(SYS_exit_group, 3);
    if (!strcmp(how, "exec_by_libc"))
        syscall(SYS_execve, "/bin/true", arguments, environ);
    if (!strcmp(how, "failed_exec"))
        REQUIRE(execl("/", "/", NULL) < 0 && errno == EACCES);
    for (int index = 0; !strcmp(how, "busy") && index < 3; index++)
        REQUIRE(pthread_create(&thread, NULL, churn, NULL) == 0 && usleep(5000) == 0);
    if (!strcmp(how, "unseen")) {
        alarm(60);
        REQUIRE(waitpid(-1, NULL, __WALL) < 0 && errno == ECHILD && close(STDOUT_FILENO) == 0);
        while (access("closed", F_OK) != 0)
            usleep(1000);
        return 0;
    }
    exit_inline(3);
}
