#include "base/mappings.h"

#include "base/file_text.h"
#include "base/libc.h"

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
        line += libc.strspn(line, " ");
        line += libc.strcspn(line, " ");
    }
    mapping.name = line + libc.strspn(line, " ");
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
