/* Each unit test program defines this, and main.c runs it. */
#ifndef MEMPROF_TESTS_UNIT_H
#define MEMPROF_TESTS_UNIT_H

#include <check.h>
#include <stdint.h>

#undef fail /* an old name of Check's, and a function of the tools */

void add_tests(TCase *tests);

static inline uint32_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33);
}

#endif
