/* memprof-clang-scan-deps: clang-scan-deps, for a compiler command that has memprof's flags. CMake
 * runs it on C++20 sources as SCANNER OPTION... -- COMPILER ARGUMENT... */
#include "base/fail.h"
#include "base/text.h"
#include "driver/configuration.h"
#include "driver/response_files.h"
#include "driver/translate.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static bool is_our_driver(const char *compiler) {
    char *program = strchr(compiler, '/') ? realpath(compiler, NULL) : NULL;
    bool is_ours = starts_with(base_name(program ? program : compiler), "memprof-clang") ||
                   IS_ONE_OF(compiler, "clang", "clang++");
    free(program);
    return is_ours;
}

/* The scanner looks for clang's own headers beside the compiler, so it must get the real one. */
static void add_compiler_command(struct words *command, const char *const *given) {
    struct clang clang = {.path = given[0]};
    if (is_our_driver(given[0]))
        clang.path = strstr(base_name(given[0]), "++") ? MEMPROF_LLVM_BIN "/clang++"
                                                       : MEMPROF_LLVM_BIN "/clang";
    struct words expanded = {0};
    response_files_expand(given + 1, &expanded);
    struct configured_command configured = configuration_apply(&clang, &expanded);
    struct request request = request_parse(&configured.for_compiling);
    words_add(command, clang.path);
    words_add_all(command, translate(&request, false).items);
}

int main(int argument_count, char **arguments) {
    const char *const *next = (const char *const *)arguments + (argument_count > 0);
    struct words command = {0};
    words_add(&command, MEMPROF_LLVM_BIN "/clang-scan-deps");
    for (; *next; next++) {
        words_add(&command, *next);
        if (!strcmp(*next, "--") && next[1]) {
            add_compiler_command(&command, next + 1);
            break;
        }
    }
    execv(command.items[0], (char *const *)command.items);
    fail("cannot run %s: %s; Debian has it in clang-tools", command.items[0], strerror(errno));
}
