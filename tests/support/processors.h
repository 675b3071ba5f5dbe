/* For tests of blocks that are freed on another processor than they were allocated on. */
#ifndef MEMPROF_TESTS_PROCESSORS_H
#define MEMPROF_TESTS_PROCESSORS_H

#include "test.h"

#include <sched.h>

/* Pins the thread to the nth of the processors that it could use at its first call. */
static inline void move_to_processor(int nth) {
    static cpu_set_t allowed;
    if (CPU_COUNT(&allowed) == 0)
        REQUIRE(sched_getaffinity(0, sizeof allowed, &allowed) == 0);
    for (size_t processor = 0; processor < CPU_SETSIZE; processor++) {
        if (CPU_ISSET(processor, &allowed) && nth-- == 0) {
            cpu_set_t only = {0};
            CPU_SET(processor, &only);
            REQUIRE(sched_setaffinity(0, sizeof only, &only) == 0);
            return;
        }
    }
    fprintf(stderr, "this test needs two processors, and may use %d\n", CPU_COUNT(&allowed));
    _exit(99);
}

#endif
