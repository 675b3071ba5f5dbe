/* A growing list of strings that it does not own, such as a command line. */
#ifndef MEMPROF_TOOLS_WORDS_H
#define MEMPROF_TOOLS_WORDS_H

#include <stdbool.h>
#include <stddef.h>

struct words {
    const char **items; /* ends with NULL, once anything has been added */
    size_t count;
    size_t capacity;
};

void words_add(struct words *words, const char *word);

#define WORDS_ADD(words, ...) words_add_all(words, (const char *const[]){__VA_ARGS__, NULL})

/* `list` ends with NULL, or is NULL. */
void words_add_all(struct words *words, const char *const *list);

bool starts_with(const char *word, const char *prefix);

#define IS_ONE_OF(word, ...) is_listed(word, (const char *const[]){__VA_ARGS__, NULL})
bool is_listed(const char *word, const char *const *list);

#endif
