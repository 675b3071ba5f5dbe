#include "driver/clang.h"

#include "base/memory.h"
#include "driver/response_files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

void clang_exec(const struct clang *clang, const struct words *arguments) {
    struct words command = {0};
    words_add(&command, clang->path);
    if (clang->uses_response_file)
        response_files_shorten(arguments, &command);
    else
        words_add_all(&command, arguments->items);
    execv(clang->path, (char *const *)command.items);
    fail("cannot run %s, the clang that memprof was built for: %s", clang->path, strerror(errno));
}

/* With an `output_fd` other than -1, both stdout and stderr go there. */
static pid_t start(const struct clang *clang, const struct words *arguments, int output_fd) {
    signal(SIGCHLD, SIG_DFL); /* where it is ignored, a child leaves no status */
    pid_t child = fork();
    if (child < 0)
        fail("cannot run %s: %s", clang->path, strerror(errno));
    if (child > 0)
        return child;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (output_fd >= 0) {
        dup2(output_fd, STDOUT_FILENO);
        dup2(output_fd, STDERR_FILENO);
    }
    clang_exec(clang, arguments);
}

static int wait_for(const struct clang *clang, pid_t child) {
    int status;
    if (waitpid(child, &status, 0) != child)
        fail("cannot wait for %s: %s", clang->path, strerror(errno));
    return status;
}

void clang_run(const struct clang *clang, const struct words *arguments) {
    int status = wait_for(clang, start(clang, arguments, -1));
    if (WIFSIGNALED(status))
        raise(WTERMSIG(status));
    if (status != 0)
        exit(WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE);
}

char *clang_ask(const struct clang *clang, const char *option, const struct words *arguments) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        fail("cannot run %s: %s", clang->path, strerror(errno));
    struct words question = {0};
    WORDS_ADD(&question, option, "-Qunused-arguments"); /* a question uses few of them */
    words_add_all(&question, arguments->items);
    pid_t child = start(clang, &question, ends[1]);
    free((void *)question.items);
    close(ends[1]);
    char *answer = read_text_stream(fdopen(ends[0], "r"));
    if (wait_for(clang, child) == 0)
        return answer;
    free(answer);
    return NULL;
}

/* Not -ccc-print-phases: clang 22 crashes in that when -lstdc++ is on the line. */
const char *clang_link_output(const struct clang *clang, const struct words *arguments) {
    char *steps = clang_ask(clang, "-ccc-print-bindings", arguments);
    if (!steps)
        return "";
    const char *output = NULL;
    /* An offloading compiler links the device's code first. */
    for (const char *step = steps; (step = strstr(step, "::Linker\", inputs: ["));) {
        step = strstr(step, "], output: \"");
        if (!step)
            break;
        output = step + strlen("], output: \"");
    }
    const char *end = output ? strstr(output, "\"\n") : NULL;
    output = end ? format_text("%.*s", (int)(end - output), output) : NULL;
    free(steps);
    return output;
}
