/* memprof-clang and memprof-clang++: clang, with memprof's flags added. */
#include "base/fail.h"
#include "driver/clang.h"
#include "driver/compiler_cache.h"
#include "driver/configuration.h"
#include "driver/inputs.h"
#include "driver/linked_program.h"
#include "driver/response_files.h"
#include "driver/translate.h"

#include <string.h>
#include <sys/stat.h>

static struct request parse_with(const char *flag, const struct words *arguments) {
    struct words all = {0};
    if (flag)
        words_add(&all, flag);
    words_add_all(&all, arguments->items);
    return request_parse(&all);
}

/* Objects that count cannot be linked without the runtime. Hinted ones run as they are. */
static const char *find_needed_flag(const struct request *request) {
    struct input_traits inputs = inputs_examine(request);
    if (inputs.have_allocator)
        return NULL;
    if (inputs.have_hints && !request->is_shared)
        warn_user("the objects' layout plan will have no effect; link with -fmemprof-use too, or "
                  "with -fno-memprof-use to leave it so");
    return inputs.count_accesses ? "-fmemprof-runtime" : NULL;
}

/* With -###, or an -o for the linker itself, the file may be an old one that is none of ours. */
static void link_program(const struct clang *clang, const struct request *request,
                         const struct words *arguments, const char *output) {
    struct stat before = {0}, after;
    stat(output, &before);
    clang_run(clang, arguments);
    if (stat(output, &after) == 0 && S_ISREG(after.st_mode) &&
        (after.st_ino != before.st_ino || after.st_ctim.tv_sec != before.st_ctim.tv_sec ||
         after.st_ctim.tv_nsec != before.st_ctim.tv_nsec))
        linked_program_check(output, request);
}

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

    struct configured_command command = configuration_apply(&clang, &expanded);
    struct request request = request_parse(&command.for_compiling);
    const char *needed_flag = NULL;
    if (!request.has_any_flag && !request.stops_before_linking && !request.is_relocatable)
        needed_flag = find_needed_flag(&request);
    if (!request.has_any_flag && !needed_flag)
        clang_exec(&clang, &expanded);

    const char *output = NULL;
    if (!request.stops_before_linking) {
        struct words compile_only = translate(&request, false);
        output = clang_link_output(&clang, &compile_only);
    }
    if (output)
        request = parse_with(needed_flag, &command.for_linking);
    struct words translated = translate(&request, output);
    if (output && request_is_ours(&request) && !request.is_shared && !request.is_relocatable) {
        link_program(&clang, &request, &translated, output);
    } else if (request.preprocesses && (request.our_pass_flag || request_plan(&request)) &&
               compiler_cache_is_caller()) {
        clang_run(&clang, &translated);
        compiler_cache_name_inputs(&request);
    } else {
        clang_exec(&clang, &translated);
    }
}
