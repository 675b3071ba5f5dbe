// A limit that the program sets on its memory means what it does natively, also after exec.
// RUN: build -O1 && build_native -O1
// RUN: for limit in v d; do same_as_native $limit && says stdout '^1048576$' && expect allowed allocations=1 || exit; done
// A hard limit cannot be raised again, so an exec that finds no program must leave it alone.
// RUN: same_as_native hard && expect allowed allocations=1
// The profiler's memory is far above the usual limit on locked memory.
// RUN: run ./app lock && says stderr 'mlockall is ignored'
// RUN: run LD_PRELOAD="$preload" ./native lock && says stderr 'mlockall is ignored'
#include "test.h"

#include <linux/capability.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>

ALLOCATOR(allowed)

int main(int count, char **arguments) {
    const char *flag = arguments[count - 1];
    struct __user_cap_header_struct self = {_LINUX_CAPABILITY_VERSION_3, 0};
    REQUIRE(syscall(SYS_capset, &self, (struct __user_cap_data_struct[2]){0}) == 0);
    if (!strcmp(flag, "lock"))
        return mlockall(MCL_CURRENT);
    if (!strcmp(flag, "hard")) {
        REQUIRE(setrlimit(RLIMIT_AS, &(struct rlimit){1 << 30, 1 << 30}) == 0);
        execlp("no such program", "", NULL);
        return !allowed(100 << 20);
    }
    int resource = *flag == 'v' ? RLIMIT_AS : RLIMIT_DATA;
    struct rlimit limit = {1 << 30, RLIM_INFINITY};
    REQUIRE(setrlimit(resource, &limit) == 0);
    execl("/", "not a program", NULL);
    REQUIRE(getrlimit(resource, &limit) == 0 && limit.rlim_cur == 1 << 30);
    REQUIRE(allowed(100 << 20) && !OPAQUE((char *)malloc(1L << 31)));
    char command[32];
    snprintf(command, sizeof command, "ulimit -%s", flag);
    execl("/bin/sh", "sh", "-c", command, NULL);
    return 1;
}
