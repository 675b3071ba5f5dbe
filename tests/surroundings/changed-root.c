// A process leaves its profile after chroot, and so do its children. Under memprof run that holds
// even if it closes every descriptor, or hides the directory under a mount. Processes that have the
// same id in different pid namespaces each leave their own.
// RUN: build -O1
// RUN: mkdir jail temporary
// RUN: export TMPDIR=$PWD/temporary
// RUN: run_quietly ./app chroot && expect_files 2
// RUN: expect kept allocations=2
// RUN: kept_in() { \
// RUN:     run memprof run -o saved ./app "$1" && \
// RUN:     report saved && json_is "$2" '[of("kept") | .allocations] | add'; \
// RUN: }
// RUN: kept_in chroot 2
// RUN: kept_in closed 2
// RUN: kept_in covered 2 && test -z "$(ls jail)"
// RUN: kept_in namespaces 10
// RUN: run_quietly ./app namespaces && expect kept allocations=10
#include "test.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <sys/wait.h>

ALLOCATOR(kept)

static int allocate(void *unused) {
    return !kept(10) || unused;
}

static void wait_for_all(void) {
    for (int status; wait(&status) > 0;)
        REQUIRE(status == 0);
}

// Three of each way to start a process with the id 1.
static void start_in_namespaces(void) {
    static _Alignas(16) char stack[1 << 16];
    for (int round = 0; round < 3; round++) {
        REQUIRE(clone(allocate, stack + sizeof stack, CLONE_NEWPID | SIGCHLD, NULL) > 0);
        if (syscall(SYS_clone, CLONE_NEWPID | SIGCHLD, NULL, NULL, NULL, NULL) == 0)
            _exit(allocate(NULL));
        if (fork() == 0) {
            REQUIRE(unshare(CLONE_NEWPID) == 0);
            if (fork() == 0)
                exit(getpid() != 1 || allocate(NULL));
            wait_for_all();
            exit(0);
        }
    }
}

static void write_file(const char *path, const char *format, unsigned id) {
    int fd = open(path, O_WRONLY);
    REQUIRE(fd >= 0 && dprintf(fd, format, id) > 0 && close(fd) == 0);
}

static void become_root_of_namespace(void) {
    unsigned user = getuid(), group = getgid();
    REQUIRE(unshare(CLONE_NEWUSER) == 0);
    write_file("/proc/self/setgroups", "deny", 0);
    write_file("/proc/self/uid_map", "0 %u 1", user);
    write_file("/proc/self/gid_map", "0 %u 1", group);
}

int main(int count, char **arguments) {
    const char *how = arguments[count - 1];
    if (getuid() != 0)
        become_root_of_namespace();
    if (!strcmp(how, "namespaces")) {
        start_in_namespaces();
    } else {
        if (!strcmp(how, "covered"))
            REQUIRE(unshare(CLONE_NEWNS) == 0 && mount("", "/", "", MS_REC | MS_PRIVATE, "") == 0 &&
                    mount("none", getenv("TMPDIR"), "tmpfs", 0, "") == 0);
        else
            REQUIRE(chroot("jail") == 0 && chdir("/") == 0 && dup(STDIN_FILENO) < 100);
        if (!strcmp(how, "closed"))
            closefrom(3);
        if (fork() == 0)
            exit(allocate(NULL));
    }
    wait_for_all();
    return allocate(NULL);
}
