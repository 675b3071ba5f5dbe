/* The file that a command writes. It takes the place of an existing one only when it is whole. */
#ifndef MEMPROF_TOOLS_OUTPUT_FILE_H
#define MEMPROF_TOOLS_OUTPUT_FILE_H

#include <stdio.h>
#include <zlib.h>

struct output_file {
    const char *name;
    FILE *stream;
    char *target_path; /* NULL for stdout ("-"), a device or a pipe, which are written directly */
};

/* Both fail, with the reason, rather than return an error. One file can be open at a time. */
struct output_file output_file_open(const char *name);
void output_file_commit(struct output_file *file);

/* Fails now if output_file_open would. */
void output_file_check(const char *name);

/* Fails if the file is a terminal. */
void output_file_require_binary(const struct output_file *file);

/* A gzip stream that continues the file. Write errors show when it is closed. */
gzFile output_file_open_gzip(const struct output_file *file);
void output_file_close_gzip(const struct output_file *file, gzFile gzip);

#endif
