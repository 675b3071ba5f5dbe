#include "base/mappings.h"

#include "base/file_text.h"
#include "base/libc.h"
#include "base/output.h"
#include "base/system.h"

static uintptr_t take_hex(const char **cursor) {
    uintptr_t value = 0;
    for (; **cursor && **cursor != '-' && **cursor != ' '; (*cursor)++)
        value = value * 16 + (uintptr_t)(**cursor <= '9' ? **cursor - '0' : **cursor - 'a' + 10);
    return value;
}

/* START-END PERMISSIONS OFFSET DEVICE INODE NAME */
static struct mapping parse(const char *line) {
    struct mapping mapping = {.start = take_hex(&line)};
    line += *line == '-';
    mapping.end = take_hex(&line);
    for (int field = 0; field < 4; field++) {
        line += glibc.strspn(line, " ");
        line += glibc.strcspn(line, " ");
    }
    mapping.name = line + glibc.strspn(line, " ");
    return mapping;
}

int mappings_visit(void (*visit)(const struct mapping *mapping, void *argument), void *argument) {
    /* The first is the only one that qemu emulates, but is empty once the main thread has ended. */
    struct file_text maps;
    int error = file_text_read(&maps, "/proc/self/maps", SIZE_MAX);
    if (error || maps.size_bytes == 0) {
        file_text_release(&maps);
        error = file_text_read(&maps, "/proc/thread-self/maps", SIZE_MAX);
    }
    char *cursor = error ? NULL : maps.text;
    for (const char *line; (line = file_text_next_line(&cursor));) {
        struct mapping mapping = parse(line);
        visit(&mapping, argument);
    }
    file_text_release(&maps);
    return error;
}

/* The list does not escape a backslash, so only this link tells a newline from the text \012. It
 * cannot be read after a change of user, or under an emulator. */
static bool read_link(const struct mapping *mapping, char path[PATH_MAX]) {
    char link[64];
    struct output output = output_to_string(link, sizeof link);
    output_format(&output, "/proc/self/map_files/%zx-%zx", mapping->start, mapping->end);
    long length = SYSTEM_CALL(readlinkat, AT_FDCWD, link, path, PATH_MAX - 1);
    if (length > 0)
        path[length] = '\0';
    return length > 0;
}

static bool unescape(const char *name, char path[PATH_MAX]) {
    struct output output = output_to_string(path, PATH_MAX);
    while (*name) {
        bool is_newline = !glibc.strncmp(name, "\\012", 4);
        output_bytes(&output, is_newline ? "\n" : name, 1);
        name += is_newline ? 4 : 1;
    }
    return !output.error;
}

/* A file's name may really end in the kernel's mark. */
static void drop_deletion_mark(char *path) {
    static const char mark[] = " (deleted)";
    size_t length = glibc.strlen(path);
    if (length >= sizeof mark && !glibc.strcmp(path + length - (sizeof mark - 1), mark) &&
        SYSTEM_CALL(faccessat, AT_FDCWD, path, F_OK) != 0)
        path[length - (sizeof mark - 1)] = '\0';
}

struct path_search {
    uintptr_t address;
    char *path;
    bool is_found;
};

static void match_mapping(const struct mapping *mapping, void *argument) {
    struct path_search *search = argument;
    if (search->address < mapping->start || search->address >= mapping->end ||
        mapping->name[0] != '/')
        return;
    bool is_ambiguous = glibc.strstr(mapping->name, "\\012");
    search->is_found =
        (is_ambiguous && read_link(mapping, search->path)) || unescape(mapping->name, search->path);
}

bool mappings_find_path(uintptr_t address, char path[PATH_MAX]) {
    struct path_search search = {address, path, false};
    mappings_visit(match_mapping, &search);
    if (search.is_found)
        drop_deletion_mark(path);
    return search.is_found;
}
