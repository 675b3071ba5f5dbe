// A limit that the program sets on its memory means what it does natively, also after exec.
// RUN: build -O1 && build_native -O1
// RUN: for limit in v d; do same_as_native $limit && says stdout '^1048576$' && expect allowed allocations=1 || exit; done
#include "test.h"

#include <sys/resource.h>

ALLOCATOR(allowed)

int main(int count, char **arguments) {
    const char *flag = arguments[count - 1];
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
