/* The syntax is GCC's: white space separates words, quotes of either kind group, and a backslash
 * takes the next character literally, inside quotes too. */
#include "driver/response_files.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_NESTING = 32 };
#define SPACES " \t\r\n\v\f"

static char *read_text(const char *path) {
    FILE *file = fopen(path, "re");
    if (!file)
        return NULL;
    char *text = NULL;
    size_t capacity_bytes = 0;
    if (getdelim(&text, &capacity_bytes, '\0', file) < 0) {
        free(text);
        text = ferror(file) ? NULL : format_text("%s", "");
    }
    fclose(file);
    return text;
}

/* The expanded words point into these. */
static struct words texts;

/* Splits in place. */
static void split(char *text, struct words *words) {
    const char *next = starts_with(text, "\xef\xbb\xbf") ? text + 3 : text;
    while (*next) {
        char *word = text;
        char quote = 0;
        for (; *next && (quote || !strchr(SPACES, *next)); next++) {
            if (*next == '\\' && next[1])
                *text++ = *++next;
            else if (quote && *next == quote)
                quote = 0;
            else if (!quote && (*next == '"' || *next == '\''))
                quote = *next;
            else
                *text++ = *next;
        }
        next += *next != '\0';
        if (text > word) {
            *text++ = '\0';
            words_add(words, word);
        }
    }
}

static bool expand(const char *const *words, struct words *expanded, unsigned nesting) {
    bool has_file = false;
    for (; words && *words; words++) {
        char *text = **words == '@' ? read_text(*words + 1) : NULL;
        if (!text) {
            words_add(expanded, *words);
            continue;
        }
        if (nesting == MAX_NESTING)
            fail("response file %s includes itself, or files are nested more than %d deep",
                 *words + 1, MAX_NESTING);
        words_add(&texts, text);
        struct words contents = {0};
        split(text, &contents);
        expand(contents.items, expanded, nesting + 1);
        free((void *)contents.items);
        has_file = true;
    }
    // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the words point into the text until exec
    return has_file;
}

bool response_files_expand(const char *const *words, struct words *expanded) {
    return expand(words, expanded, 0);
}

char *response_file_make(const struct words *words) {
    int first_fd = memfd_create("memprof-arguments", MFD_CLOEXEC);
    int fd = first_fd < 0 ? -1 : fcntl(first_fd, F_DUPFD, STDERR_FILENO + 1);
    FILE *file = fd < 0 ? NULL : fdopen(first_fd, "w");
    for (size_t index = 0; file && index < words->count; index++) {
        for (const char *next = words->items[index]; *next; next++) {
            if (strchr("\\\"'", *next) || strchr(SPACES, *next))
                fputc('\\', file);
            fputc(*next, file);
        }
        fputc('\n', file);
    }
    if (!file || ferror(file) || fclose(file) != 0)
        fail("cannot pass the response files' contents on to clang: %s", strerror(errno));
    return format_text("@/proc/self/fd/%d", fd);
}
