#include "driver/configuration.h"

#include "base/memory.h"
#include "base/text.h"
#include "driver/response_files.h"

#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { MAX_NESTING = 32 };
enum { USER_DIRECTORY, SYSTEM_DIRECTORY, CLANG_DIRECTORY, DIRECTORY_COUNT };

/* Where a name without a slash is looked for, in order. */
static const char *directories[DIRECTORY_COUNT] = {[CLANG_DIRECTORY] = MEMPROF_LLVM_BIN};

/* The words of all files, and the texts that they point into. */
static struct words contents, texts;

static const char *kept(const char *text) {
    words_add(&texts, text);
    return text;
}

static bool is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static const char *search(const char *name) {
    for (size_t index = 0; index < DIRECTORY_COUNT; index++) {
        if (!directories[index] || !*directories[index])
            continue;
        const char *path = kept(format_text("%s/%s", directories[index], name));
        if (is_file(path))
            return path;
    }
    return NULL;
}

/* A line that starts with # is a comment, and a backslash at the end of a line joins the next. */
static void split_lines(char *text, struct words *words) {
    for (char *next = text; *(next += strspn(next, " \t\r\n"));) {
        if (*next == '#') {
            next += strcspn(next, "\n");
            continue;
        }
        char *line = next, *end = next;
        while (*next && *next != '\n') {
            if (starts_with(next, "\\\n") || starts_with(next, "\\\r\n")) {
                next = strchr(next, '\n') + 1;
                continue;
            }
            if (*next == '\\' && next[1])
                *end++ = *next++;
            *end++ = *next++;
        }
        next += *next != '\0';
        *end = '\0';
        response_text_split(line, words);
    }
}

static const char *fill_in_directory(const char *word, const char *directory) {
    const char *mark = strstr(word, "<CFGDIR>");
    if (!mark)
        return word;
    const char *rest = mark + strlen("<CFGDIR>");
    return kept(format_text("%.*s%s%s%s", (int)(mark - word), word, directory,
                            *rest && *rest != '/' ? "/" : "", fill_in_directory(rest, directory)));
}

static const char *relative_to(const char *directory, const char *path) {
    return *path == '/' ? path : kept(format_text("%s/%s", directory, path));
}

static void read_file(const char *path, unsigned nesting) {
    if (nesting == MAX_NESTING)
        fail("configuration file %s includes itself, or files are nested more than %d deep", path,
             MAX_NESTING);
    char *text = read_text_file(path);
    char *folder = format_text("%.*s.", (int)(base_name(path) - path), path);
    const char *directory = text ? realpath(folder, NULL) : NULL;
    if (!directory)
        fail("cannot read the configuration file %s: %s", path, strerror(errno));
    free(folder);
    WORDS_ADD(&texts, text, directory);
    struct words words = {0};
    split_lines(text, &words);
    for (const char **next = words.items; next && *next; next++) {
        const char *word = fill_in_directory(*next, directory);
        if (*word == '@') {
            read_file(relative_to(directory, word + 1), nesting + 1);
        } else if (starts_with(word, "--config=")) {
            const char *name = word + strlen("--config=");
            const char *found = strchr(name, '/') ? NULL : search(name);
            read_file(found ? found : relative_to(directory, name), nesting + 1);
        } else {
            words_add(&contents, word);
        }
    }
    free((void *)words.items);
}

static bool has_any_default(void) {
    bool has_any = false;
    for (size_t index = 0; index < DIRECTORY_COUNT && !has_any; index++) {
        if (!directories[index] || !*directories[index])
            continue;
        glob_t matches;
        has_any = !glob(kept(format_text("%s/*.cfg", directories[index])), 0, NULL, &matches);
        globfree(&matches);
    }
    return has_any;
}

/* TRIPLE-MODE.cfg, or else both MODE.cfg and TRIPLE.cfg. */
static void read_defaults(const struct clang *clang, struct words *target_options) {
    words_add(target_options, "--no-default-config");
    char *triple = clang_ask(clang, "-dumpmachine", target_options);
    if (!triple)
        return;
    triple[strcspn(triple, "\n")] = '\0';
    const char *mode = base_name(clang->path);
    const char *both = search(kept(format_text("%s-%s.cfg", triple, mode)));
    const char *paths[] = {both ? both : search(kept(format_text("%s.cfg", mode))),
                           both ? NULL : search(kept(format_text("%s.cfg", triple)))};
    for (size_t index = 0; index < COUNT_OF(paths); index++)
        if (paths[index])
            read_file(paths[index], 0);
    free(triple);
}

/* The files' options come first, and draw no warning if they go unused. */
static struct words assemble(const struct words *options, const char *const *operands, bool links) {
    struct words command = {0};
    WORDS_ADD(&command, "--no-default-config", "--start-no-unused-arguments");
    for (size_t index = 0; index < contents.count; index++)
        if (*contents.items[index] != '$')
            words_add(&command, contents.items[index]);
    words_add(&command, "--end-no-unused-arguments");
    words_add_all(&command, options->items);
    for (size_t index = 0; links && index < contents.count; index++)
        if (*contents.items[index] == '$')
            words_add(&command, contents.items[index] + 1);
    words_add_all(&command, operands);
    return command;
}

struct configured_command configuration_apply(const struct clang *clang,
                                              const struct words *arguments) {
    struct words names = {0}, options = {0}, target_options = {0};
    const char *switch_text = getenv("CLANG_NO_DEFAULT_CONFIG");
    bool reads_defaults = !switch_text || !*switch_text;
    const char *const *next = arguments->items;
    for (; next && *next && strcmp(*next, "--") != 0; next++) {
        const char *value = strchr(*next, '=') ? strchr(*next, '=') + 1 : NULL;
        if (starts_with(*next, "--config=") || (!strcmp(*next, "--config") && next[1])) {
            words_add(&names, value ? value : *++next);
            continue;
        }
        words_add(&options, *next);
        if (starts_with(*next, "--config-user-dir="))
            directories[USER_DIRECTORY] = value;
        else if (starts_with(*next, "--config-system-dir="))
            directories[SYSTEM_DIRECTORY] = value;
        else if (!strcmp(*next, "--no-default-config"))
            reads_defaults = false;
        else if (starts_with(*next, "--target=") || IS_ONE_OF(*next, "-m32", "-m64", "-mx32"))
            words_add(&target_options, *next);
        else if (!strcmp(*next, "-target") && next[1])
            WORDS_ADD(&target_options, *next, next[1]);
    }
    if (reads_defaults && has_any_default())
        read_defaults(clang, &target_options);
    for (size_t index = 0; index < names.count; index++) {
        const char *name = names.items[index];
        const char *path = strchr(name, '/') ? name : search(name);
        if (path)
            read_file(path, 0);
        else /* clang reports it, unless it was built to look in further directories */
            words_add(&options, kept(format_text("--config=%s", name)));
    }
    struct configured_command command = {*arguments, *arguments};
    if (contents.count > 0)
        command = (struct configured_command){assemble(&options, next, false),
                                              assemble(&options, next, true)};
    free((void *)names.items);
    free((void *)options.items);
    free((void *)target_options.items);
    return command;
}
