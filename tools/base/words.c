#include "base/words.h"

#include "base/memory.h"

#include <string.h>

void words_add(struct words *words, const char *word) {
    if (words->count + 1 >= words->capacity) {
        words->capacity = 2 * words->capacity + 16;
        words->items =
            (const char **)resize_array((void *)words->items, words->capacity, sizeof(char *));
    }
    words->items[words->count++] = word;
    words->items[words->count] = NULL;
}

void words_add_all(struct words *words, const char *const *list) {
    for (; list && *list; list++)
        words_add(words, *list);
}

bool starts_with(const char *word, const char *prefix) {
    return strncmp(word, prefix, strlen(prefix)) == 0;
}

bool is_listed(const char *word, const char *const *list) {
    while (*list && strcmp(word, *list) != 0)
        list++;
    return *list;
}
