#include "base/file_text.h"

#include "base/libc.h"
#include "base/pages.h"
#include "base/system.h"

static bool make_room(struct file_text *file) {
    if (file->size_bytes + 1 < file->mapped_bytes)
        return true;
    size_t grown_bytes = max_u64(4 * file->mapped_bytes, 64 * KIB);
    char *grown = pages_map(grown_bytes);
    if (!grown)
        return false;
    if (file->text)
        glibc.memcpy(grown, file->text, file->size_bytes);
    pages_unmap(file->text, file->mapped_bytes);
    file->text = grown;
    file->mapped_bytes = grown_bytes;
    return true;
}

int file_text_read_fd(struct file_text *file, int fd, size_t limit_bytes) {
    *file = (struct file_text){0};
    while (file->size_bytes <= limit_bytes) {
        if (!make_room(file))
            return ENOMEM;
        long got = SYSTEM_CALL(read, fd, file->text + file->size_bytes,
                               file->mapped_bytes - file->size_bytes - 1);
        if (got > 0)
            file->size_bytes += (size_t)got;
        else if (got != -EINTR)
            return (int)-got;
    }
    return EFBIG;
}

int file_text_read(struct file_text *file, const char *path, size_t limit_bytes) {
    *file = (struct file_text){0};
    int fd = system_open(path, O_RDONLY, 0);
    if (fd < 0)
        return -fd;
    int error = file_text_read_fd(file, fd, limit_bytes);
    system_close(fd);
    return error;
}

void file_text_release(struct file_text *file) {
    pages_unmap(file->text, file->mapped_bytes);
    *file = (struct file_text){0};
}

char *file_text_next_line(char **cursor) {
    char *line = *cursor;
    if (!line || !*line)
        return NULL;
    char *end = line + glibc.strcspn(line, "\n");
    *cursor = *end ? end + 1 : end;
    *end = '\0';
    return line;
}
