#include "unit.h"

#include "record/sampler.h"

#include <math.h>

static const uint64_t intervals[] = {1, 1000, 512 * KIB, INT64_MAX};

START_TEST(the_weight_is_what_libm_makes_of_the_formula) {
    sampler_start(intervals[_i], 1);
    for (size_t size = 1; size < (size_t)1 << 48; size += size / 2 + 1) {
        double expected = -1 / expm1(-(double)size / (double)intervals[_i]);
        ck_assert_double_eq_tol(sampler_weight(size) / expected, 1, 1e-9);
    }
}

START_TEST(blocks_are_picked_as_often_as_their_weight_says) {
    const size_t sizes[] = {1, 100, 1000, 3000};
    enum { TRIALS = 2000000 };
    sampler_start(1000, 7);
    double picked = 0;
    for (int trial = 0; trial < TRIALS; trial++)
        picked += sampler_picks(sizes[_i]);
    double chance = -expm1(-(double)sizes[_i] / 1000);
    double expected = (double)TRIALS * chance;
    ck_assert_double_eq_tol(picked, expected, 4 * sqrt(expected * (1 - chance)));
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_weight_is_what_libm_makes_of_the_formula, 0, 4);
    tcase_add_loop_test(tests, blocks_are_picked_as_often_as_their_weight_says, 0, 4);
}
