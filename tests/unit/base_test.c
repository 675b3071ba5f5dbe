#include "unit.h"

#include "base/id_table.h"
#include "base/libc.h"
#include "base/options.h"
#include "base/output.h"
#include "base/word_map.h"

#include <limits.h>

START_TEST(formatting_agrees_with_libc) {
#define SAMPLE                                                                                     \
    "%s|%.*s|%c|%%|%d|%ld|%5lu.%02lu|%012zx|%x", "a", 2, "bcd", 'e', INT_MIN, LONG_MIN, 42UL, 7UL, \
        (size_t)0xbeef, UINT_MAX
    char ours[200], theirs[200];
    struct output output = output_to_string(ours, sizeof ours);
    output_format(&output, SAMPLE);
    snprintf(theirs, sizeof theirs, SAMPLE);
    ck_assert_str_eq(ours, theirs);
}

START_TEST(a_string_that_overflows_is_cut_and_reported) {
    char text[4];
    struct output output = output_to_string(text, sizeof text);
    output_format(&output, "%s", "abc");
    ck_assert_int_eq(output_flush(&output), 0);
    output_format(&output, "d");
    ck_assert_int_ne(output_flush(&output), 0);
    ck_assert_str_eq(text, "abc");
}

START_TEST(options_take_stocks_syntax_and_the_last_setting_wins) {
    options_parse(
        " print_text=yes,,log_path='a b:c'\tmalloc_context_size=9:malloc_context_size=12\r\n"
        "symbolize=false log_suffix=",
        "test");
    ck_assert(options.print_text && !options.symbolize);
    ck_assert_str_eq(options.log_path, "a b:c");
    ck_assert_str_eq(options.log_suffix, "");
    ck_assert_int_eq(options.malloc_context_size, 12);
}

START_TEST(bad_options_change_nothing_and_spoil_no_others) {
    options_parse("print_text=TRUE malloc_context_size=1025 mem_info_cache_entries=0 print_terse "
                  "print_module_map=99999999999999999999 nonsense=1 atexit=1 log_path='open",
                  "test");
    ck_assert(options.atexit && !options.print_text && !options.print_terse);
    ck_assert_int_eq(options.malloc_context_size, 64);
    ck_assert_int_eq(options.mem_info_cache_entries, 16381);
    ck_assert_int_eq(options.print_module_map, 0);
    ck_assert_str_eq(options.log_path, "");
}

START_TEST(a_word_map_keeps_its_entries_as_it_grows) {
    static struct word_map map;
    ck_assert_uint_eq(word_map_get(&map, 5), 0);
    ck_assert(word_map_put(&map, 4096, 1));
    struct word_map_view stale = word_map_view(&map);
    for (uint64_t key = 2; key <= 20000; key++)
        ck_assert(word_map_put(&map, key * 4096, key));
    word_map_forget_range(&map, 10 * 4096UL, 20 * 4096UL);
    for (uint64_t key = 1; key <= 20001; key++)
        ck_assert_uint_eq(word_map_get(&map, key * 4096),
                          (key >= 10 && key < 20) || key > 20000 ? 0 : key);
    ck_assert_uint_eq(word_map_view_get(stale, 4096), 0);
}

START_TEST(an_id_table_never_moves_or_shares_an_element) {
    static struct id_table table = {.element_bytes = sizeof(uint32_t)};
    ck_assert_ptr_null(id_table_find(&table, 0));
    uint32_t *first = id_table_make(&table, 0);
    for (uint32_t id = 0; id < 5000; id++)
        *(uint32_t *)id_table_make(&table, id) = id;
    for (uint32_t id = 0; id < 5000; id++)
        ck_assert_uint_eq(*(uint32_t *)id_table_find(&table, id), id);
    ck_assert_ptr_eq(id_table_find(&table, 0), first);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, formatting_agrees_with_libc);
    tcase_add_test(tests, a_string_that_overflows_is_cut_and_reported);
    tcase_add_test(tests, options_take_stocks_syntax_and_the_last_setting_wins);
    tcase_add_test(tests, bad_options_change_nothing_and_spoil_no_others);
    tcase_add_test(tests, a_word_map_keeps_its_entries_as_it_grows);
    tcase_add_test(tests, an_id_table_never_moves_or_shares_an_element);
}
