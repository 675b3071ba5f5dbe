#include "base/output_file.h"

#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static char *volatile draft_path;

static void remove_draft(void) {
    if (draft_path)
        unlink(draft_path);
}

static void remove_draft_and_die(int number) {
    remove_draft();
    signal(number, SIG_DFL);
    raise(number);
}

static void guard_draft(void) {
    atexit(remove_draft);
    signal(SIGXFSZ, SIG_IGN); /* so that ulimit -f is an error like any other */
    const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t index = 0; index < COUNT_OF(endings); index++)
        if (signal(endings[index], remove_draft_and_die) == SIG_IGN)
            signal(endings[index], SIG_IGN);
}

static _Noreturn void fail_to_write(const char *name) {
    fail("cannot write %s: %s", name, strerror(errno));
}

/* Where a new file for this name goes, or NULL if the name is to be written directly. */
static char *find_target(const char *name, mode_t *mode) {
    struct stat status;
    if (stat(name, &status) != 0) {
        mode_t mask = umask(0);
        umask(mask);
        *mode = 0666 & ~mask;
        return format_text("%s", name);
    }
    if (S_ISDIR(status.st_mode))
        fail("cannot write %s: it is a directory", name);
    *mode = status.st_mode & 0777;
    bool is_stream = !strncmp(name, "/dev/std", 8) || !strncmp(name, "/dev/fd/", 8);
    return S_ISREG(status.st_mode) && !is_stream ? realpath(name, NULL) : NULL;
}

static int open_draft(const char *target_path, const char *name) {
    int directory_length = (int)(base_name(target_path) - target_path);
    char *path = format_text("%.*s.memprof-XXXXXX", directory_length, target_path);
    int fd = mkostemp(path, O_CLOEXEC);
    if (fd < 0)
        fail_to_write(name);
    draft_path = path;
    return fd;
}

static void forget_draft(void) {
    char *path = draft_path;
    draft_path = NULL;
    free(path);
}

void output_file_check(const char *name) {
    mode_t mode;
    char *target_path = strcmp(name, "-") ? find_target(name, &mode) : NULL;
    if (target_path) {
        close(open_draft(target_path, name));
        remove_draft();
        forget_draft();
    }
    free(target_path);
}

struct output_file output_file_open(const char *name) {
    if (!strcmp(name, "-"))
        return (struct output_file){"stdout", stdout, NULL};
    mode_t mode;
    struct output_file file = {name, NULL, find_target(name, &mode)};
    if (file.target_path) {
        guard_draft();
        int fd = open_draft(file.target_path, name);
        fchmod(fd, mode);
        file.stream = fdopen(fd, "w");
    } else {
        file.stream = fopen(name, "ae");
    }
    if (!file.stream)
        fail_to_write(name);
    return file;
}

void output_file_commit(struct output_file *file) {
    progress_clear();
    if (fflush(file->stream) != 0 || ferror(file->stream) ||
        (file->stream != stdout && fclose(file->stream) != 0) ||
        (file->target_path && rename(draft_path, file->target_path) != 0))
        fail_to_write(file->name);
    forget_draft();
    free(file->target_path);
}

void output_file_require_binary(const struct output_file *file) {
    if (isatty(fileno(file->stream)))
        fail("%s is a terminal, and this format is binary; give -o a file", file->name);
}

gzFile output_file_open_gzip(const struct output_file *file) {
    gzFile gzip = fflush(file->stream) == 0 ? gzdopen(dup(fileno(file->stream)), "w3") : NULL;
    if (!gzip)
        fail_to_write(file->name);
    gzbuffer(gzip, 1 << 16);
    return gzip;
}

void output_file_close_gzip(const struct output_file *file, gzFile gzip) {
    int error;
    const char *reason = gzerror(gzip, &error);
    if (error != Z_OK) /* zlib's text starts with the descriptor's number */
        fail("cannot write %s: %s", file->name,
             strchr(reason, ' ') ? strchr(reason, ' ') + 1 : reason);
    if (gzclose(gzip) != Z_OK)
        fail_to_write(file->name);
}
