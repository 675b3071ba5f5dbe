#include "launch/directory_server.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <memprof/run_directory.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static int listener;

static void answer_if_known(int connection, const char *directory) {
    char asked[PATH_MAX] = "";
    setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = 1},
               sizeof(struct timeval));
    if (recv(connection, asked, sizeof asked - 1, 0) <= 0 || strcmp(asked, directory))
        return;
    int fd = open(directory, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0)
        return;
    struct memprof_run_answer answer = {0};
    memcpy(CMSG_DATA(memprof_run_prepare_answer(&answer)), &fd, sizeof fd);
    sendmsg(connection, &answer.message, MSG_NOSIGNAL);
    close(fd);
}

static void *serve(void *directory) {
    for (;;) {
        int connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
        if (connection < 0 && errno != ECONNABORTED && errno != EINTR)
            return NULL;
        if (connection >= 0) {
            answer_if_known(connection, directory);
            close(connection);
        }
    }
}

void directory_server_start(const char *directory) {
    setenv(MEMPROF_RUN_VARIABLE, directory, 1);
    struct sockaddr_un address;
    socklen_t address_bytes = memprof_run_address(&address, directory);
    listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    int error = 0;
    if (listener < 0 || bind(listener, (struct sockaddr *)&address, address_bytes) != 0 ||
        listen(listener, SOMAXCONN) != 0)
        error = errno;

    /* Signals are for the main thread to pass on. */
    sigset_t all, mask;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &mask);
    pthread_t thread;
    if (!error)
        error = pthread_create(&thread, NULL, serve, (void *)directory);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    if (error)
        warn_user("a process that changes its root may leave no profile: %s", strerror(error));
}
