#include "dump/profile_file.h"

#include "base/libc.h"
#include "base/output.h"
#include "base/system.h"

#include <limits.h>

enum { FILE_MODE = 0660, DIRECTORY_MODE = 0755 };

struct draft {
    int at_fd;
    char directory[PATH_MAX];
    char path[PATH_MAX + 32];
    int (*fill)(int fd, void *argument);
    void *argument;
};

void profile_file_make_directories(int at_fd, char *path, size_t given_bytes) {
    /* Whatever goes wrong here shows when the file is opened. */
    for (char *slash = path + given_bytes; (slash = glibc.strchr(slash + 1, '/'));) {
        *slash = '\0';
        SYSTEM_CALL(mkdirat, at_fd, path, DIRECTORY_MODE);
        *slash = '/';
    }
}

static int close_written(int fd, int error) {
    int close_error = (int)-SYSTEM_CALL(close, fd);
    return error ? error : close_error;
}

/* The file gets its name only when it is whole, so even SIGKILL leaves no part of one. Returns -1
 * if the file system or a missing /proc does not allow that. */
static int write_unnamed(const struct draft *draft) {
    int fd = system_open_at(draft->at_fd, draft->directory, O_TMPFILE | O_WRONLY, FILE_MODE);
    if (fd < 0)
        return -1;
    int error = draft->fill(fd, draft->argument);
    char self[64];
    struct output name = output_to_string(self, sizeof self);
    output_format(&name, "/proc/thread-self/fd/%d", fd);
    if (!error &&
        SYSTEM_CALL(linkat, AT_FDCWD, self, draft->at_fd, draft->path, AT_SYMLINK_FOLLOW) < 0)
        error = -1;
    return close_written(fd, error);
}

static int write_named(const struct draft *draft) {
    int fd = system_open_at(draft->at_fd, draft->path, O_CREAT | O_EXCL | O_WRONLY, FILE_MODE);
    return fd < 0 ? -fd : close_written(fd, draft->fill(fd, draft->argument));
}

static int publish(int at_fd, const char *from, const char *to, enum profile_file_mode mode) {
    if (mode == PROFILE_FILE_REPLACE)
        return (int)-SYSTEM_CALL(renameat2, at_fd, from, at_fd, to, 0);
    long result = SYSTEM_CALL(renameat2, at_fd, from, at_fd, to, RENAME_NOREPLACE);
    if (result == -EINVAL || result == -ENOSYS) /* NFS, for one */
        result = SYSTEM_CALL(linkat, at_fd, from, at_fd, to, 0);
    return (int)-result;
}

int profile_file_write(int at_fd, const char *path, enum profile_file_mode mode,
                       int (*fill)(int fd, void *argument), void *argument) {
    if (mode == PROFILE_FILE_NEW && SYSTEM_CALL(faccessat, at_fd, path, F_OK) == 0)
        return EEXIST;
    struct draft draft = {at_fd, .fill = fill, .argument = argument};
    const char *slash = glibc.strrchr(path, '/');
    struct output name = output_to_string(draft.directory, sizeof draft.directory);
    output_format(&name, "%.*s/", slash ? (int)(slash - path) : 1, slash ? path : ".");
    name = output_to_string(draft.path, sizeof draft.path);
    output_format(&name, "%s.memprof-%lx", draft.directory, system_random());

    int error = write_unnamed(&draft);
    if (error < 0)
        error = write_named(&draft);
    if (!error)
        error = publish(at_fd, draft.path, path, mode);
    SYSTEM_CALL(unlinkat, at_fd, draft.path, 0);
    return error;
}
