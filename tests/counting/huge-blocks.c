// Sizes over 4 GiB are right, live or freed, and an untouched block costs no memory.
// RUN: build -O2 && run_quietly ./app
// RUN: expect freed bytes=5000000001 most_bytes=5000000001 most_raw_bytes=4294967295 accesses=9
// RUN: expect kept bytes=4294967297 live_bytes=4294967297 accesses=5
// RUN: run MEMPROF_OPTIONS=print_terse=1 ./app && says stderr '/1/5000000001.00/5000000001/'
#include "test.h"

#include <sys/resource.h>

ALLOCATOR(freed)
ALLOCATOR(kept)

int main(void) {
    char *block = freed(5000000001);
    REQUIRE(block);
    touch(block, 2);
    touch(block + 4300000000, 3);
    touch(block + 5000000000, 4);
    free(block);
    touch(kept(4294967297) + 4294967296, 5);
    struct rusage usage;
    REQUIRE(getrusage(RUSAGE_SELF, &usage) == 0 && usage.ru_maxrss < 32 * 1024);
}
