/* The exec family. The profile is written first; if the call fails, the run goes on, and its next
 * profile replaces this one. */
#include "intercept/exec.h"

#include "base/system.h"
#include "dump/dump.h"
#include "intercept/exit_watcher.h"
#include "intercept/interpose.h"
#include "intercept/limits.h"
#include "intercept/process.h"

#include <stdarg.h>

void exec_prepare(void) {
    startup_ensure();
    process_dump_before_end(MEMPROF_RAW_AT_EXEC);
    limits_before_exec();
}

int exec_go_on(int result) {
    limits_after_failed_exec();
    if (dump_is_own_process())
        exit_watcher_restart();
    return result;
}

INTERPOSE int execve(const char *path, char *const arguments[], char *const environment[]) {
    /* A shell tries every directory of PATH in turn, and those that lack the file need nothing. */
    if (SYSTEM_CALL(faccessat, AT_FDCWD, path, F_OK) == -ENOENT)
        return NEXT(execve)(path, arguments, environment);
    exec_prepare();
    return exec_go_on(libc.execve(path, arguments, environment));
}

INTERPOSE int execvpe(const char *file, char *const arguments[], char *const environment[]) {
    exec_prepare();
    return exec_go_on(libc.execvpe(file, arguments, environment));
}

INTERPOSE int fexecve(int fd, char *const arguments[], char *const environment[]) {
    exec_prepare();
    return exec_go_on(libc.fexecve(fd, arguments, environment));
}

INTERPOSE int execveat(int fd, const char *path, char *const arguments[], char *const environment[],
                       int flags) {
    exec_prepare();
    return exec_go_on(libc.execveat(fd, path, arguments, environment, flags));
}

INTERPOSE int execv(const char *path, char *const arguments[]) {
    return execve(path, arguments, environ);
}

INTERPOSE int execvp(const char *file, char *const arguments[]) {
    return execvpe(file, arguments, environ);
}

static int exec_list(__typeof__(execve) *exec, const char *path, const char *first, va_list rest,
                     bool has_environment) {
    va_list counting;
    va_copy(counting, rest);
    size_t count = 1;
    for (const char *argument = first; argument; argument = va_arg(counting, const char *))
        count++;
    va_end(counting);

    char *arguments[count];
    arguments[0] = (char *)first;
    for (size_t index = 1; index < count; index++)
        arguments[index] = va_arg(rest, char *);
    return exec(path, arguments, has_environment ? va_arg(rest, char *const *) : environ);
}

#define DEFINE_EXEC_LIST(name, exec, has_environment)                                              \
    INTERPOSE int name(const char *path, const char *first, ...) {                                 \
        va_list rest;                                                                              \
        va_start(rest, first);                                                                     \
        int result = exec_list(exec, path, first, rest, has_environment);                          \
        va_end(rest);                                                                              \
        return result;                                                                             \
    }

DEFINE_EXEC_LIST(execl, execve, false)
DEFINE_EXEC_LIST(execle, execve, true)
DEFINE_EXEC_LIST(execlp, execvpe, false)
