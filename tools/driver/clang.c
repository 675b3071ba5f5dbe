#include "driver/clang.h"

#include "base/fail.h"
#include "driver/response_files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

void clang_exec(const struct clang *clang, const struct words *arguments) {
    struct words command = {0};
    words_add(&command, clang->path);
    if (clang->uses_response_file)
        words_add(&command, response_file_make(arguments));
    else
        words_add_all(&command, arguments->items);
    execv(clang->path, (char *const *)command.items);
    fail("cannot run %s, the clang that memprof was built for: %s", clang->path, strerror(errno));
}

/* Not -ccc-print-phases: clang 22 crashes in that when -lstdc++ is on the line. */
static _Noreturn void print_steps(const struct clang *clang, const struct words *arguments,
                                  int fd) {
    dup2(fd, STDOUT_FILENO);
    dup2(fd, STDERR_FILENO);
    struct words question = {0};
    words_add(&question, "-ccc-print-bindings");
    words_add_all(&question, arguments->items);
    clang_exec(clang, &question);
}

bool clang_would_link(const struct clang *clang, const struct words *arguments) {
    signal(SIGCHLD, SIG_DFL); /* where it is ignored, a child leaves no status */
    int ends[2];
    pid_t child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (child < 0)
        fail("cannot run %s: %s", clang->path, strerror(errno));
    if (child == 0)
        print_steps(clang, arguments, ends[1]);
    close(ends[1]);

    FILE *steps = fdopen(ends[0], "r");
    if (!steps)
        fail("cannot read from %s: %s", clang->path, strerror(errno));
    bool links = false;
    char *line = NULL;
    size_t capacity_bytes = 0;
    while (getline(&line, &capacity_bytes, steps) >= 0)
        links = links || strstr(line, "::Linker\", inputs: [");
    free(line);
    fclose(steps);
    /* Without an answer, assume a link: clang then either reports its error or gets our inputs. */
    int status;
    return waitpid(child, &status, 0) != child || status != 0 || links;
}
