/* A whole file, read into pages of its own. */
#ifndef MEMPROF_BASE_FILE_TEXT_H
#define MEMPROF_BASE_FILE_TEXT_H

#include "base/compiler.h"

struct file_text {
    char *text; /* terminated */
    size_t size_bytes;
    size_t mapped_bytes;
};

/* These return 0 or an error number: EFBIG past `limit_bytes`. Release the text in either case. */
int file_text_read_fd(struct file_text *file, int fd, size_t limit_bytes);
int file_text_read(struct file_text *file, const char *path, size_t limit_bytes);
void file_text_release(struct file_text *file);

/* Ends the line at *cursor, moves the cursor past it and returns it; NULL at the end. */
char *file_text_next_line(char **cursor);

#endif
