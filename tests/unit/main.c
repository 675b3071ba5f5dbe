#include "unit.h"

int main(int count, char **arguments) {
    (void)count;
    TCase *tests = tcase_create("tests");
    tcase_set_timeout(tests, 120);
    add_tests(tests);
    Suite *suite = suite_create(arguments[0]);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_NORMAL);
    int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failures > 0;
}
