#include "base/options.h"

#include "base/file_text.h"
#include "base/ignored_options.h"
#include "base/libc.h"
#include "base/messages.h"
#include "base/output.h"
#include "base/pages.h"
#include "base/system.h"

#include <limits.h>

#define SEPARATORS " ,:\t\r\n"

#define VALUE_DEFAULT(name, value, ...) .name = (value),
#define CHOICE_DEFAULT(name, ...) .name = CHOICE_UNSET,
#define TEXT_DEFAULT(name, ...) .name = "",
struct options options = {OPTIONS(VALUE_DEFAULT, TEXT_DEFAULT, VALUE_DEFAULT, VALUE_DEFAULT,
                                  VALUE_DEFAULT, CHOICE_DEFAULT)};

enum option_type {
    OPTION_BOOL,
    OPTION_TEXT,
    OPTION_NUMBER,
    OPTION_SIZE,
    OPTION_SIGNAL,
    OPTION_CHOICE
};

struct option {
    const char *name;
    const char *help;
    enum option_type type;
    void *value;
    int64_t least, most;
};

#define BOOL_ROW(name, value, help) {#name, help, OPTION_BOOL, &options.name, 0, 1},
#define TEXT_ROW(name, help) {#name, help, OPTION_TEXT, (void *)&options.name, 0, 0},
#define NUMBER_ROW(name, value, least, most, help)                                                 \
    {#name, help, OPTION_NUMBER, &options.name, least, most},
#define SIZE_ROW(name, value, help) {#name, help, OPTION_SIZE, &options.name, 0, INT64_MAX},
#define SIGNAL_ROW(name, value, help) {#name, help, OPTION_SIGNAL, &options.name, 0, 0},
#define CHOICE_ROW(name, help) {#name, help, OPTION_CHOICE, &options.name, 0, 1},
static const struct option table[] = {
    OPTIONS(BOOL_ROW, TEXT_ROW, NUMBER_ROW, SIZE_ROW, SIGNAL_ROW, CHOICE_ROW)};

static bool is_one_of(const char *text, const char *a, const char *b, const char *c) {
    return !glibc.strcmp(text, a) || !glibc.strcmp(text, b) || !glibc.strcmp(text, c);
}

/* Returns what follows the number, or NULL if there is none or it is too large. */
static const char *take_number(const char *text, int64_t *number) {
    bool is_negative = *text == '-';
    text += is_negative || *text == '+';
    const char *end = text + glibc.strspn(text, "0123456789");
    *number = 0;
    for (const char *digit = text; digit < end; digit++)
        if (__builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, is_negative ? '0' - *digit : *digit - '0', number))
            return NULL;
    return end > text ? end : NULL;
}

static bool parse_number(const char *text, int64_t *number) {
    const char *rest = take_number(text, number);
    return rest && !*rest;
}

/* 524288, 512K or 512KiB. */
static bool parse_size(const char *text, int64_t *bytes) {
    static const char units[] = "KkMmGg";
    const char *rest = take_number(text, bytes);
    if (!rest)
        return false;
    const char *unit = *rest ? glibc.strchr(units, *rest) : NULL;
    int64_t factor = unit ? (int64_t)KIB << 10 * ((unit - units) / 2) : 1;
    return is_one_of(rest + (unit != NULL), "", "B", "iB") &&
           !__builtin_mul_overflow(*bytes, factor, bytes);
}

/* USR2, SIGUSR2, RTMIN+3 or a number, for a signal that can be caught and that reports no fault. */
static bool parse_signal(const char *text, int64_t *number) {
    text += glibc.strncasecmp(text, "SIG", 3) ? 0 : 3;
    *number = -1;
    if (!glibc.strncasecmp(text, "RTMIN", 5) || !glibc.strncasecmp(text, "RTMAX", 5)) {
        int64_t offset = 0;
        if (!text[5] ||
            (glibc.strchr("+-", text[5]) && parse_number(text + 5, &offset) && offset < NSIG))
            *number = (glibc.strncasecmp(text, "RTMIN", 5) ? SIGRTMAX : SIGRTMIN) + offset;
    } else if (!parse_number(text, number)) {
        *number = -1;
        for (int named = 1; named <= SIGSYS; named++)
            if (sigabbrev_np(named) && !glibc.strcasecmp(text, sigabbrev_np(named)))
                *number = named;
    }
    const int unfit[] = {SIGKILL, SIGSTOP, SIGSEGV, SIGBUS, SIGILL,
                         SIGFPE,  SIGTRAP, SIGABRT, SIGSYS};
    for (size_t index = 0; index < COUNT_OF(unfit); index++)
        if (*number == unfit[index])
            return false;
    return (*number >= 0 && *number < SIGSYS) || (*number >= SIGRTMIN && *number <= SIGRTMAX);
}

static void print_value(struct output *output, const struct option *option) {
    if (option->type == OPTION_BOOL)
        output_format(output, "%s", *(bool *)option->value ? "true" : "false");
    else if (option->type == OPTION_TEXT)
        output_format(output, "%s", *(const char **)option->value);
    else if (option->type == OPTION_CHOICE)
        output_format(output, "%s",
                      (const char *[]){"unset", "false", "true"}[*(enum choice *)option->value]);
    else if (option->type == OPTION_NUMBER || option->type == OPTION_SIZE)
        output_format(output, "%ld", *(int64_t *)option->value);
    else
        output_format(output, "%d", *(int *)option->value);
}

static void warn_of_bad_value(const struct option *option, const char *value, const char *source) {
    char advice[128];
    struct output output = output_to_string(advice, sizeof advice);
    if (option->type == OPTION_BOOL || option->type == OPTION_CHOICE)
        output_format(&output, "0, 1, no, yes, false or true");
    else if (option->type == OPTION_SIZE)
        output_format(&output, "a number of bytes below 2^63, such as 524288 or 512K");
    else if (option->type == OPTION_SIGNAL)
        output_format(&output, "a signal that can be caught and reports no fault, such as USR2");
    else
        output_format(&output, "a whole number from %ld to %ld",
                      option->least == INT32_MIN ? 1 : option->least, option->most);
    output_format(&output, "; using ");
    print_value(&output, option);
    message("%s: bad value '%s' for %s: expected %s", source, value, option->name, advice);
}

static bool set_value(const struct option *option, const char *value) {
    int64_t number = 0;
    bool is_yes = is_one_of(value, "1", "yes", "true"),
         is_no = is_one_of(value, "0", "no", "false");
    switch (option->type) {
    case OPTION_BOOL:
        *(bool *)option->value = is_yes || is_no ? is_yes : *(bool *)option->value;
        return is_yes || is_no;
    case OPTION_CHOICE:
        /* For a signal, stock takes 2 to mean that the program may not handle it either. */
        is_yes |= !glibc.strcmp(value, "2") || !glibc.strcmp(value, "exclusive");
        if (is_yes || is_no)
            *(enum choice *)option->value = is_yes ? CHOICE_YES : CHOICE_NO;
        return is_yes || is_no;
    case OPTION_TEXT:
        *(const char **)option->value = value;
        return true;
    case OPTION_NUMBER:
    case OPTION_SIZE:
        if (!(option->type == OPTION_SIZE ? parse_size : parse_number)(value, &number) ||
            number < option->least || number > option->most)
            return false;
        *(int64_t *)option->value = number;
        return true;
    case OPTION_SIGNAL:
        if (!parse_signal(value, &number))
            return false;
        break;
    }
    *(int *)option->value = (int)number;
    return true;
}

/* The number of characters to insert, delete or replace. `known` is an option's name. */
static size_t edit_distance(const char *typed, const char *known) {
    size_t row[64];
    size_t known_length = glibc.strnlen(known, COUNT_OF(row) - 1);
    for (size_t column = 0; column <= known_length; column++)
        row[column] = column;
    for (; *typed; typed++) {
        size_t diagonal = row[0]++;
        for (size_t column = 1; column <= known_length; column++) {
            size_t replaced = diagonal + (*typed != known[column - 1]);
            diagonal = row[column];
            row[column] = min_u64(replaced, min_u64(row[column], row[column - 1]) + 1);
        }
    }
    return row[known_length];
}

static bool is_ignored(const char *name) {
    char spaced[64];
    struct output word = output_to_string(spaced, sizeof spaced);
    output_format(&word, " %s ", name);
    return !word.error && glibc.strstr(IGNORED_OPTIONS, spaced);
}

static void expand_included_name(struct output *path, const char *pattern) {
    char program[PATH_MAX] = "";
    SYSTEM_CALL(readlinkat, AT_FDCWD, "/proc/self/exe", program, sizeof program - 1);
    const char *slash = glibc.strrchr(program, '/');
    for (const char *next = pattern; *next; next++) {
        if (*next != '%' || !next[1] || !glibc.strchr("bdp", next[1]))
            output_bytes(path, next, 1);
        else if (*++next == 'p')
            output_format(path, "%d", system_process_id());
        else if (*next == 'b')
            output_format(path, "%s", slash ? slash + 1 : program);
        else
            output_bytes(path, program, slash ? (size_t)(slash - program) : 0);
    }
}

static void include_file(const char *pattern, bool is_optional, const char *source) {
    enum { MOST_NESTED_FILES = 8 };
    static unsigned nesting;
    char path[PATH_MAX];
    struct output name = output_to_string(path, sizeof path);
    expand_included_name(&name, pattern);
    struct file_text file = {0};
    int error = name.error                     ? name.error
                : nesting == MOST_NESTED_FILES ? ELOOP
                                               : file_text_read(&file, path, MIB);
    if (!error && glibc.strlen(file.text) < file.size_bytes) /* such as UTF-16 */
        error = EILSEQ;
    if (error && !(is_optional && error == ENOENT))
        message("%s: cannot read options from '%s': %s", source, path, error_text(error));
    nesting++;
    if (!error)
        options_parse(file.text + (glibc.strncmp(file.text, "\xef\xbb\xbf", 3) ? 0 : 3), path);
    nesting--;
    file_text_release(&file);
}

static void apply(const char *name, const char *value, const char *source) {
    if (is_ignored(name))
        return;
    const struct option *nearest = table;
    size_t least_distance = SIZE_MAX;
    for (const struct option *option = table; option < table + COUNT_OF(table); option++) {
        size_t distance = !glibc.strcmp(name, option->name) ? 0
                          : least_distance                  ? edit_distance(name, option->name)
                                                            : 1;
        if (distance < least_distance) {
            least_distance = distance;
            nearest = option;
        }
    }
    if (least_distance > 0)
        message("%s: unknown option '%s' is ignored; the nearest is '%s' (help=1 lists them all)",
                source, name, nearest->name);
    else if (!value)
        message("%s: '%s' is ignored, because it has no value; write %s=VALUE", source, name, name);
    else if (nearest->value == &options.include || nearest->value == &options.include_if_exists)
        include_file(value, nearest->value != &options.include, source);
    else if (!set_value(nearest, value))
        warn_of_bad_value(nearest, value, source);
}

/* Terminates the word at *cursor, at the first of `stops`, and moves the cursor past that
 * character. Returns the character, which is zero at the end of the text. */
static char cut_word(char **cursor, const char *stops) {
    char *end = *cursor + glibc.strcspn(*cursor, stops);
    char stop = *end;
    *end = '\0';
    *cursor = stop ? end + 1 : end;
    return stop;
}

void options_parse(const char *text, const char *source) {
    static struct piece_pool copies; /* text options point into these */
    if (!text || !*text)
        return;
    char *cursor = piece_pool_take(&copies, glibc.strlen(text) + 1);
    if (!cursor) {
        message("%s is ignored: out of memory", source);
        return;
    }
    glibc.strcpy(cursor, text);

    while (*(cursor += glibc.strspn(cursor, SEPARATORS))) {
        const char *name = cursor;
        if (cut_word(&cursor, "=" SEPARATORS) != '=') {
            apply(name, NULL, source);
            continue;
        }
        const char quote[] = {*cursor, '\0'};
        bool is_quoted = *quote == '\'' || *quote == '"';
        cursor += is_quoted;
        const char *value = cursor;
        if (!cut_word(&cursor, is_quoted ? quote : SEPARATORS) && is_quoted)
            message("%s: the value of '%s' is ignored, because its closing %s is missing", source,
                    name, quote);
        else
            apply(name, value, source);
    }
}

void options_print_help(void) {
    char buffer[512];
    struct output output = output_to_fd(STDERR_FILENO, buffer, sizeof buffer);
    output_format(&output, "Available flags for MemProfiler:\n");
    for (const struct option *option = table; option < table + COUNT_OF(table); option++) {
        output_format(&output, "\t%s\n\t\t- %s (Current Value: ", option->name, option->help);
        print_value(&output, option);
        output_format(&output, ")\n");
    }
    output_flush(&output);
}
