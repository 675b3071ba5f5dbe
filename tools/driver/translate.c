#include "driver/translate.h"

#include "base/installation.h"
#include "base/memory.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* Between these, a flag that this step has no use for draws no warning, so -Werror holds. */
#define QUIETLY(words, ...)                                                                        \
    WORDS_ADD(words, "--start-no-unused-arguments", __VA_ARGS__, "--end-no-unused-arguments")

/* -Xlinker, unlike -Wl, keeps a path with a comma whole. */
static void add_for_linker(struct words *words, const char *argument) {
    WORDS_ADD(words, "-Xlinker", argument);
}

/* The files for another processor are in a folder with its name. */
static char *target_file(const struct request *request, const char *name) {
    const char *target = request->target;
    if (!target || starts_with(target, MEMPROF_PROCESSOR "-") || !strcmp(target, MEMPROF_PROCESSOR))
        return installed_file(name);
    if (!starts_with(target, "aarch64-") && !starts_with(target, "arm64-"))
        fail("there is no runtime for --target=%s; memprof has one for " MEMPROF_PROCESSOR
             ", and can be built with one for aarch64",
             target);
    if (access(format_text("%s/aarch64/memprof-runtime.o", installed_file("")), R_OK) != 0)
        fail("memprof was built without its aarch64 runtime; install g++-aarch64-linux-gnu, and "
             "build it again");
    return installed_file(format_text("aarch64/%s", name));
}

/* Through -Xclang, because the assembler would get a plain -mllvm too, and refuse it. */
static void add_plugin_option(struct words *words, const char *option) {
    QUIETLY(words, "-Xclang", "-mllvm", "-Xclang", option);
}

static void add_pass(struct words *words, const struct request *request) {
    if (!request->our_pass_flag) {
        /* Clang's driver must not see this flag, or it would link its own runtime. */
        QUIETLY(words, "-Xclang", request->stock_pass_flag);
        return;
    }
    const char *plugin = installed_file("memprof-plugin.so");
    QUIETLY(words, format_text("-fpass-plugin=%s", plugin));
    const char *directory = strchr(request->our_pass_flag, '=');
    if (!directory && request->stock_pass_flag)
        directory = strchr(request->stock_pass_flag, '=');
    /* Its options must exist before they are read. */
    if (directory || request->wants_atomic_updates || request->wants_fields)
        QUIETLY(words, "-Xclang", "-load", "-Xclang", plugin);
    if (directory)
        add_plugin_option(words, format_text("-memprof-runtime-directory%s", directory));
    if (request->wants_atomic_updates)
        add_plugin_option(words, "-memprof-runtime-atomic");
    if (request->wants_fields)
        add_plugin_option(words, "-memprof-runtime-fields");
}

/* These follow the user's flags, and override them. A leaf function calls no allocator, so it
 * needs no frame pointer. */
static void add_compile_flags(struct words *words, const struct request *request) {
    add_pass(words, request);
    QUIETLY(words, "-fno-omit-frame-pointer", "-fno-optimize-sibling-calls",
            "-fasynchronous-unwind-tables", "-fdebug-info-for-profiling");
    if (request
            ->wants_fields) /* every type in full, also one whose constructors are in a library */
        QUIETLY(words, request->has_macro_information ? "-g3" : "-g", "-fstandalone-debug");
    else if (request->turns_debug_information_off)
        QUIETLY(words, "-gline-tables-only");
}

static void add_layout_pass(struct words *words, const char *plan) {
    if (access(plan, R_OK) != 0)
        fail("cannot read the layout plan %s: %s", plan, strerror(errno));
    const char *plugin = installed_file("memprof-plugin.so");
    QUIETLY(words, format_text("-fpass-plugin=%s", plugin), "-Xclang", "-load", "-Xclang", plugin);
    add_plugin_option(words, format_text("-memprof-layout-plan=%s", plan));
    /* Naming a pass for the optimisation record makes clang track source locations, and emit none.
     */
    QUIETLY(words, "-Xclang", "-opt-record-passes", "-Xclang", ".*");
    /* A build is redone when the plan changes, and not stopped when the plan is a little stale. */
    QUIETLY(words, "-Xclang", format_text("-fdepfile-entry=%s", plan), "-Wno-error=backend-plugin");
}

/* These follow the user's inputs, so that a malloc or an operator new in one of the user's archives
 * is linked as it would be without us. */
static void add_link_inputs(struct words *words, const struct request *request) {
    bool is_layout = request->layout_flag;
    if (!request->has_build_id && !is_layout)
        add_for_linker(words, "--build-id");
    if (request->is_shared && !is_layout) {
        add_for_linker(words, target_file(request, "libmemprof-stub.so"));
        add_for_linker(words, format_text("-rpath=%s", target_file(request, "")));
    }
    if (request->is_shared)
        return;
    add_for_linker(words,
                   target_file(request, is_layout ? "memprof-layout.o" : "memprof-runtime.o"));
    add_for_linker(words, format_text("--dynamic-list=%s",
                                      target_file(request, is_layout ? "memprof-layout.exports"
                                                                     : "memprof.exports")));
    if (is_layout)
        add_for_linker(words, "-l:libmimalloc.so.2");
    /* Our references to these are weak, and would take nothing from an archive. */
    if (request->has_static_cxx_library)
        WORDS_ADD(words, "-Wl,-u,_ZSt15get_new_handlerv,-u,_ZSt17__throw_bad_allocv");
}

struct words translate(const struct request *request, bool links) {
    struct words words = {0};
    bool is_profiling = request_is_profiling(request);
    links = links && request_is_ours(request) && !request->is_relocatable;
    if (is_profiling) /* first, so that the user's -g or -mno-omit-leaf-frame-pointer wins */
        QUIETLY(&words, "-gline-tables-only", "-momit-leaf-frame-pointer");
    if (request_is_ours(request))
        QUIETLY(&words, "-idirafter", installed_file("../../include"));
    if (links && is_profiling && !request->is_shared)
        add_for_linker(&words, target_file(request, "memprof-preinit.o"));
    words_add_all(&words, request->options.items);
    if (is_profiling)
        add_compile_flags(&words, request);
    if (request->layout_flag && strchr(request->layout_flag, '='))
        add_layout_pass(&words, strchr(request->layout_flag, '=') + 1);
    if (links)
        add_link_inputs(&words, request);
    words_add_all(&words, request->operands.items);
    return words;
}
