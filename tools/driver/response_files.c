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

enum { MAX_NESTING = 32, MOST_DIRECT_BYTES = 16384 };
#define SPACES " \t\r\n\v\f"

char *read_text_stream(FILE *file) {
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

char *read_text_file(const char *path) {
    return read_text_stream(fopen(path, "re"));
}

/* The expanded words point into these. */
static struct words texts;

void response_text_split(char *text, struct words *words) {
    const char *next = starts_with(text, "\xef\xbb\xbf") ? text + 3 : text;
    while (*next) {
        if (strchr(SPACES, *next)) {
            next++;
            continue;
        }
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
        *text++ = '\0';
        words_add(words, word);
    }
}

static bool expand(const char *const *words, struct words *expanded, unsigned nesting) {
    bool has_file = false;
    for (; words && *words; words++) {
        char *text = **words == '@' ? read_text_file(*words + 1) : NULL;
        if (!text) {
            words_add(expanded, *words);
            continue;
        }
        if (nesting == MAX_NESTING)
            fail("response file %s includes itself, or files are nested more than %d deep",
                 *words + 1, MAX_NESTING);
        words_add(&texts, text);
        struct words contents = {0};
        response_text_split(text, &contents);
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

char *pass_text_file(const char *text) {
    int first_fd = memfd_create("memprof-arguments", MFD_CLOEXEC);
    int fd = first_fd < 0 ? -1 : fcntl(first_fd, F_DUPFD, STDERR_FILENO + 1);
    if (fd < 0 || dprintf(fd, "%s", text) < 0)
        fail("cannot pass a file's contents on to clang: %s", strerror(errno));
    close(first_fd);
    return format_text("/proc/self/fd/%d", fd);
}

static char *make_file(const char *const *words, size_t count, size_t size_bytes) {
    char *text = zeroed_array(2 * size_bytes + 1, 1), *end = text;
    for (size_t index = 0; index < count; index++) {
        for (const char *next = words[index]; *next; next++) {
            if (strchr("\\\"'" SPACES, *next))
                *end++ = '\\';
            *end++ = *next;
        }
        *end++ = '\n';
    }
    char *path = pass_text_file(text);
    char *word = format_text("@%s", path);
    free(path);
    free(text);
    return word;
}

/* An empty word stays on the command line, because clang drops those that it finds in a file. */
void response_files_shorten(const struct words *words, struct words *shortened) {
    for (size_t first = 0, end; first < words->count; first = end) {
        size_t size_bytes = 0;
        for (end = first; end < words->count && *words->items[end]; end++)
            size_bytes += strlen(words->items[end]) + 1;
        if (size_bytes > MOST_DIRECT_BYTES) {
            words_add(shortened, make_file(words->items + first, end - first, size_bytes));
            continue;
        }
        end += end == first;
        for (size_t index = first; index < end; index++)
            words_add(shortened, words->items[index]);
    }
}
