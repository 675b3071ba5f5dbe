#include "dump/reach.h"

#include "base/environment.h"
#include "base/libc.h"
#include "base/output.h"
#include "base/system.h"

#include <limits.h>
#include <memprof/run_directory.h>
#include <sys/mman.h>
#include <sys/stat.h>

enum {
    HIGH_FD = 1000, /* out of the way of the program's own, which it may count on */
    PATIENCE_SECONDS = 5,
};

static const char *run_directory = "";
static uid_t first_user;

static struct {
    char path[PATH_MAX]; /* "" if there is none */
    int fd;
    struct stat status;
} kept;

static void name_exec_link(char path[PATH_MAX]) {
    struct output name = output_to_string(path, PATH_MAX);
    output_format(&name, "%s/" MEMPROF_RUN_EXEC_PREFIX "%d", run_directory, system_process_id());
}

void reach_note_exec(const char *program) {
    char path[PATH_MAX];
    name_exec_link(path);
    if (*run_directory)
        SYSTEM_CALL(symlinkat, program, AT_FDCWD, path);
}

void reach_forget_exec(void) {
    char path[PATH_MAX];
    name_exec_link(path);
    if (!*run_directory)
        return;
    struct reach reach = reach_begin(path);
    SYSTEM_CALL(unlinkat, reach.directory_fd, path + reach.skipped_bytes, 0);
    reach_end(reach);
}

void reach_start(char **environment) {
    run_directory = environment_copy(environment, MEMPROF_RUN_VARIABLE);
    first_user = (uid_t)SYSTEM_CALL(geteuid);
    if (!*run_directory)
        return;
    reach_forget_exec();
    char path[PATH_MAX];
    struct output name = output_to_string(path, sizeof path);
    output_format(&name, "%s/" MEMPROF_RUN_MARK_NAME, run_directory);
    int fd = system_open(path, O_RDONLY, 0);
    SYSTEM_CALL(mmap, NULL, 1, PROT_NONE, MAP_PRIVATE, fd);
    system_close(fd);
}

bool reach_is_under_memprof_run(void) {
    return *run_directory;
}

/* The program may have closed it, and opened something else. */
static bool has_kept_directory(void) {
    struct stat now = {0};
    return kept.path[0] && SYSTEM_CALL(fstat, kept.fd, &now) == 0 &&
           now.st_dev == kept.status.st_dev && now.st_ino == kept.status.st_ino;
}

void reach_keep_directory_of(const char *path) {
    const char *slash = glibc.strrchr(path, '/');
    if (!slash || kept.path[0])
        return;
    struct output copy = output_to_string(kept.path, sizeof kept.path);
    output_format(&copy, "%.*s/", (int)(slash - path), path);
    int fd = system_open(kept.path, O_PATH | O_DIRECTORY, 0);
    kept.fd = -1;
    for (int lowest = HIGH_FD; fd >= 0 && kept.fd < 0 && lowest > 0; lowest /= 2)
        kept.fd = (int)SYSTEM_CALL(fcntl, fd, F_DUPFD_CLOEXEC, lowest);
    system_close(fd);
    if (SYSTEM_CALL(fstat, kept.fd, &kept.status) < 0)
        kept.path[0] = '\0';
}

/* Once `memprof run` has gone, anybody can take its socket's name. */
static bool is_peer_trusted(int connection) {
    struct ucred peer = {0};
    socklen_t peer_bytes = sizeof peer;
    return SYSTEM_CALL(getsockopt, connection, SOL_SOCKET, SO_PEERCRED, &peer, &peer_bytes) == 0 &&
           (peer.uid == 0 || peer.uid == first_user);
}

static int ask_memprof_run(void) {
    int connection = (int)SYSTEM_CALL(socket, AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC);
    if (connection < 0)
        return -1;
    struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
    SYSTEM_CALL(setsockopt, connection, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    SYSTEM_CALL(setsockopt, connection, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    struct sockaddr_un address;
    socklen_t address_bytes = memprof_run_address(&address, run_directory);
    struct memprof_run_answer answer;
    struct cmsghdr *header = memprof_run_prepare_answer(&answer);
    int fd = -1;
    if (SYSTEM_CALL(connect, connection, &address, address_bytes) == 0 &&
        is_peer_trusted(connection) &&
        SYSTEM_CALL(sendto, connection, run_directory, glibc.strlen(run_directory), MSG_NOSIGNAL) >
            0 &&
        SYSTEM_CALL(recvmsg, connection, &answer.message, MSG_CMSG_CLOEXEC) > 0 &&
        answer.message.msg_controllen >= CMSG_LEN(sizeof fd))
        glibc.memcpy(&fd, CMSG_DATA(header), sizeof fd);
    system_close(connection);
    return fd;
}

struct reach reach_begin(const char *path) {
    size_t length = glibc.strlen(kept.path);
    if (!glibc.strncmp(path, kept.path, length) && has_kept_directory())
        return (struct reach){kept.fd, length, false};
    length = glibc.strlen(run_directory);
    bool is_cut_off = length > 0 && !glibc.strncmp(path, run_directory, length) &&
                      path[length] == '/' &&
                      SYSTEM_CALL(faccessat, AT_FDCWD, run_directory, W_OK) < 0;
    int fd = is_cut_off ? ask_memprof_run() : -1;
    return fd < 0 ? (struct reach){AT_FDCWD, 0, false} : (struct reach){fd, length + 1, true};
}

void reach_end(struct reach reach) {
    if (reach.is_borrowed)
        system_close(reach.directory_fd);
}
