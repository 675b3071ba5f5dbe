/* The valid sequences are those of table 3-7 in the Unicode standard. */
#include "unit.h"

#include "base/text.h"

#include <stdlib.h>

static void expect_character(const char *text, uint32_t character, int size_bytes) {
    const char *next = text;
    ck_assert_uint_eq(text_next_character(&next), character);
    ck_assert_int_eq(next - text, size_bytes);
}

START_TEST(the_ends_of_each_valid_range_are_decoded) {
    expect_character("\x7f\x80", 0x7f, 1);
    expect_character("\xc2\x80\xc2\x81", 0x80, 2);
    expect_character("\xdf\xbf\xff", 0x7ff, 2);
    expect_character("\xe0\xa0\x80z", 0x800, 3);
    expect_character("\xed\x9f\xbf", 0xd7ff, 3);
    expect_character("\xee\x80\x80", 0xe000, 3);
    expect_character("\xef\xbf\xbf", 0xffff, 3);
    expect_character("\xf0\x90\x80\x80", 0x10000, 4);
    expect_character("\xf4\x8f\xbf\xbf", 0x10ffff, 4);
}

START_TEST(an_invalid_sequence_costs_one_byte_and_leaves_no_state) {
    static const char *const sequences[] = {
        "\x80",         "\xc1\xbf",         "\xe0\x9f\xbf",     "\xed\xa0\x80",
        "\xed\xbf\xbf", "\xf0\x8f\xbf\xbf", "\xf4\x90\x80\x80", "\xf8\x88\x80\x80\x80",
        "\xff",         "\xe2\x82z",        "\xe2\x82",         NULL};
    for (const char *const *sequence = sequences; *sequence; sequence++) {
        expect_character(*sequence, TEXT_REPLACEMENT, 1);
        expect_character("\xc3\xa9", 0xe9, 2);
    }
}

START_TEST(a_valid_copy_keeps_a_real_replacement_character) {
    char *copy = text_copy_valid("\xef\xbf\xbd \xef\xbf z");
    ck_assert_str_eq(copy, "\xef\xbf\xbd ?? z");
    free(copy);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_ends_of_each_valid_range_are_decoded);
    tcase_add_test(tests, an_invalid_sequence_costs_one_byte_and_leaves_no_state);
    tcase_add_test(tests, a_valid_copy_keeps_a_real_replacement_character);
}
