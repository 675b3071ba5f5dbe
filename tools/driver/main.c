/* memprof-clang and memprof-clang++: clang, with memprof's flags added. */
#include "driver/clang.h"
#include "driver/response_files.h"
#include "driver/translate.h"

#include <string.h>

int main(int argument_count, char **arguments) {
    const char *const *given = (const char *const *)arguments + (argument_count > 0);
    /* As a launcher, we are given the compiler that the build system would have run. */
    if (given[0] && given[1] && !strcmp(given[0], "--memprof-in-place-of"))
        given += 2;
    struct clang clang = {.path = MEMPROF_LLVM_BIN "/" MEMPROF_CLANG_NAME};
    struct words expanded = {0};
    /* What was read is passed on, since a response file may be a pipe. */
    clang.uses_response_file = response_files_expand(given, &expanded);
    if (expanded.count > 0 && starts_with(expanded.items[0], "-cc1"))
        clang_exec(&clang, &expanded);

    struct request request = request_parse(&expanded);
    bool links = false;
    if (request_is_ours(&request) && !request.stops_before_linking) {
        struct words compile_only = translate(&request, false);
        links = clang_would_link(&clang, &compile_only);
    }
    struct words translated = translate(&request, links);
    clang_exec(&clang, &translated);
}
