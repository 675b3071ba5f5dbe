#include "base/installation.h"

#include "base/memory.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *installed_program_directory(void) {
    char *program = realpath("/proc/self/exe", NULL);
    if (!program)
        fail("cannot find this program's own path in /proc/self/exe: %s", strerror(errno));
    char *directory = format_text("%s", dirname(program));
    free(program);
    return directory;
}

char *installed_file(const char *name) {
    char *programs = installed_program_directory();
    char *path =
        format_text("%s/" MEMPROF_PRIVATE_PATH "%s%s", dirname(programs), *name ? "/" : "", name);
    free(programs);
    if (access(path, R_OK) != 0)
        fail("cannot use %s: %s; build or install memprof again", path, strerror(errno));
    return path;
}
