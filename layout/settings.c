#include "settings.h"

#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>

#define VARIABLE "MEMPROF_OPTIONS="
#define SEPARATORS " ,:\t\r\n"

static bool is_word(const char *text, size_t length, const char *word) {
    return length == strlen(word) && !strncmp(text, word, length);
}

static void read_switch(const char *setting, const char *name, bool *value) {
    size_t name_length = strcspn(setting, "=" SEPARATORS);
    if (!is_word(setting, name_length, name))
        return;
    const char *text = setting + name_length + strspn(setting + name_length, "='\"");
    size_t length = strcspn(text, "'\"" SEPARATORS);
    if (is_word(text, length, "1") || is_word(text, length, "yes") || is_word(text, length, "true"))
        *value = true;
    else if (is_word(text, length, "0") || is_word(text, length, "no") ||
             is_word(text, length, "false"))
        *value = false;
    else
        fprintf(stderr, "memprof: MEMPROF_OPTIONS: bad value '%.*s' for %s: expected 0 or 1\n",
                (int)length, text, name);
}

struct settings settings_read(char **environment) {
    struct settings settings = {.wants_huge_pages = true};
    for (; environment && *environment && !getauxval(AT_SECURE); environment++) {
        if (strncmp(*environment, VARIABLE, strlen(VARIABLE)) != 0)
            continue;
        for (const char *next = *environment + strlen(VARIABLE); *next;
             next += strcspn(next, SEPARATORS)) {
            next += strspn(next, SEPARATORS);
            read_switch(next, "print_layout", &settings.prints_statistics);
            read_switch(next, "layout_huge_pages", &settings.wants_huge_pages);
        }
    }
    return settings;
}
