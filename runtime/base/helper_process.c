#include "base/helper_process.h"

#include "base/libc.h"
#include "base/pages.h"
#include "base/system.h"

#include <sched.h>
#include <sys/resource.h>
#include <sys/wait.h>

#define STACK_BYTES (256 * KIB)

struct job {
    void (*function)(void *);
    void *argument;
    bool is_done;
};

static int run_job(void *argument) {
    struct job *job = argument;
    job->function(job->argument);
    job->is_done = true;
    return 0;
}

/* With no exit signal, the child is hidden from the program's wait calls too. */
static int start(struct job *job) {
    char *stack = pages_map(STACK_BYTES);
    if (!stack)
        return -ENOMEM;
    int saved_errno = errno;
    int child = glibc.clone(run_job, stack + STACK_BYTES, CLONE_VM | CLONE_VFORK, job);
    if (child < 0)
        child = -errno;
    errno = saved_errno;
    pages_unmap(stack, STACK_BYTES);
    return child;
}

int helper_process_spawn(void (*function)(void *), void *argument) {
    struct job job = {function, argument, false};
    return start(&job);
}

int helper_process_wait(int child) {
    int status = 0;
    long result;
    do
        result = SYSTEM_CALL(wait4, child, &status, __WALL);
    while (result == -EINTR);
    return result < 0 ? (int)result : status;
}

static void run_with_free_descriptors(void *argument) {
    if (SYSTEM_CALL(close_range, 3, ~0u) < 0)
        for (int fd = 3; fd < 64; fd++)
            system_close(fd);
    struct rlimit limit = {0};
    if (SYSTEM_CALL(prlimit64, 0, RLIMIT_NOFILE, NULL, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        SYSTEM_CALL(prlimit64, 0, RLIMIT_NOFILE, &limit);
    }
    run_job(argument);
}

int helper_process_run(void (*function)(void *), void *argument) {
    struct job job = {function, argument, false};
    int child = helper_process_spawn(run_with_free_descriptors, &job);
    if (child < 0)
        return -child;
    helper_process_wait(child);
    return job.is_done ? 0 : ECANCELED;
}
