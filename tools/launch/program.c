#include "launch/program.h"

#include "base/memory.h"
#include "symbols/elf_file.h"

#include <stdlib.h>
#include <unistd.h>

static char *find_on_path(const char *name) {
    if (strchr(name, '/'))
        return format_text("%s", name);
    const char *directories = getenv("PATH");
    for (directories = directories ? directories : "/bin:/usr/bin";;) {
        int length = (int)strcspn(directories, ":");
        char *path = format_text("%.*s/%s", length ? length : 1, length ? directories : ".", name);
        if (access(path, X_OK) == 0)
            return path;
        free(path);
        if (!directories[length])
            return NULL;
        directories += length + 1;
    }
}

struct program program_inspect(const char *name) {
    struct program program = {.path = find_on_path(name)};
    const char *problem;
    struct elf_file *file = program.path ? elf_file_open(program.path, &problem) : NULL;
    program.has_runtime = elf_file_dynamic_symbol(file, "__memprof_init") == SYMBOL_DEFINED;
    elf_file_close(file);
    return program;
}
