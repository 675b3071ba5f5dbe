#include "driver/translate.h"

#include "base/installation.h"
#include "base/memory.h"
#include "driver/version_script.h"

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
static void add_llvm_option(struct words *words, const char *option) {
    QUIETLY(words, "-Xclang", "-mllvm", "-Xclang", option);
}

/* It is loaded twice over: its options must exist before they are read. */
static void add_plugin(struct words *words) {
    const char *plugin = installed_file("memprof-plugin.so");
    QUIETLY(words, format_text("-fpass-plugin=%s", plugin), "-Xclang", "-load", "-Xclang", plugin,
            "-Xclang", format_text("-fdepfile-entry=%s", plugin));
    /* Its warnings, such as of a plan that is a little stale, must not stop a build. */
    QUIETLY(words, "-Wno-error=backend-plugin");
}

static void add_pass(struct words *words, const struct request *request) {
    const char *directory = request->our_pass_flag ? strchr(request->our_pass_flag, '=') : NULL;
    if (!directory && request->stock_pass_flag)
        directory = strchr(request->stock_pass_flag, '=');
    if (!request->our_pass_flag || request->stock_pass_option) {
        /* Clang's driver must not see this flag, or it would link its own runtime. */
        QUIETLY(words, "-Xclang", format_text("-fmemory-profile%s", directory ? directory : ""));
        /* Inline, its histograms would not be exact. */
        if (request->our_pass_flag && request->wants_histograms)
            add_llvm_option(words, "-memprof-use-callbacks");
        return;
    }
    add_plugin(words);
    if (directory)
        add_llvm_option(words, format_text("-memprof-runtime-directory%s", directory));
    if (request->wants_atomic_updates)
        add_llvm_option(words, "-memprof-runtime-atomic");
    if (request->wants_fields)
        add_llvm_option(words, "-memprof-runtime-fields");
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
    add_plugin(words);
    add_llvm_option(words, format_text("-memprof-layout-plan=%s", plan));
    /* Naming a pass for the optimisation record makes clang track source locations, and emit none.
     */
    QUIETLY(words, "-Xclang", "-opt-record-passes", "-Xclang", ".*");
    /* A build is redone when the plan changes. */
    QUIETLY(words, "-Xclang", format_text("-fdepfile-entry=%s", plan));
}

char *exports_file(const struct request *request) {
    return target_file(request,
                       request->layout_flag ? "memprof-layout.exports" : "memprof.exports");
}

static void add_allocator(struct words *words, const struct request *request) {
    add_for_linker(words, target_file(request, request->layout_flag ? "memprof-layout.o"
                                                                    : "memprof-runtime.o"));
}

/* Ours follows the user's inputs, so that a malloc or an operator new in one of the user's archives
 * is linked as it would be without us. But it precedes a stock allocator, which it is to replace.
 */
static void add_options_and_allocator(struct words *words, const struct request *request) {
    const struct words *options = &request->options;
    const struct place *script = &request->version_script;
    size_t our_index =
        request->other_allocator.text ? request->other_allocator.option_index : options->count;
    if (our_index > 0 && our_index < options->count &&
        IS_ONE_OF(options->items[our_index - 1], "-Xlinker", "--for-linker"))
        our_index--;
    for (size_t index = 0; index <= options->count; index++) {
        if (index == our_index)
            add_allocator(words, request);
        if (index == options->count)
            break;
        const char *word = options->items[index];
        if (script->text && script->option_index == index)
            word = format_text("%.*s%s%s", (int)script->offset_bytes, word,
                               version_script_extend(script->text, exports_file(request)),
                               word + script->offset_bytes + strlen(script->text));
        words_add(words, word);
    }
}

/* The user's last -Bstatic or --whole-archive may still be in force. */
#define SHARED_LIBRARIES_START "-Wl,--push-state,-Bdynamic,--no-whole-archive"
#define SHARED_LIBRARIES_END "-Wl,--pop-state"

static void add_program_inputs(struct words *words, const struct request *request) {
    add_for_linker(words, format_text("--dynamic-list=%s", exports_file(request)));
    words_add(words, SHARED_LIBRARIES_START);
    /* libc comes before mimalloc, whose strdup would ignore the hint and the program's malloc. */
    if (request->layout_flag || request->omits_libc)
        add_for_linker(words, "-lc");
    if (request->layout_flag)
        add_for_linker(words, target_file(request, "memprof-mimalloc.so"));
    if (request->omits_libc)
        words_add(words, "-Wl,--as-needed,-lgcc,-lgcc_s");
    words_add(words, SHARED_LIBRARIES_END);
}

static void add_library_inputs(struct words *words, const struct request *request) {
    words_add(words, SHARED_LIBRARIES_START);
    add_for_linker(words, target_file(request, "libmemprof-stub.so"));
    words_add(words, SHARED_LIBRARIES_END);
    add_for_linker(words, format_text("-rpath=%s", target_file(request, "")));
}

struct words translate(const struct request *request, bool links) {
    struct words words = {0};
    bool is_profiling = request_is_profiling(request);
    links = links && request_is_ours(request) && !request->is_relocatable;
    bool links_program = links && !request->is_shared;
    if (is_profiling) /* first, so that the user's -g or -mno-omit-leaf-frame-pointer wins */
        QUIETLY(&words, "-gline-tables-only", "-momit-leaf-frame-pointer");
    if (request_is_ours(request))
        QUIETLY(&words, "-idirafter", installed_file("../../include"));
    if (links_program && is_profiling)
        add_for_linker(&words, target_file(request, "memprof-preinit.o"));
    /* Our references to these are weak, and would take nothing from an archive. */
    if (links_program && request->has_static_cxx_library)
        words_add(&words, "-Wl,-u,_ZSt15get_new_handlerv,-u,_ZSt17__throw_bad_allocv");
    if (links_program)
        add_options_and_allocator(&words, request);
    else
        words_add_all(&words, request->options.items);
    if (is_profiling)
        add_compile_flags(&words, request);
    if (request_plan(request))
        add_layout_pass(&words, request_plan(request));
    if (links && is_profiling && !request->has_build_id)
        add_for_linker(&words, "--build-id");
    if (links_program)
        add_program_inputs(&words, request);
    else if (links && is_profiling)
        add_library_inputs(&words, request);
    words_add_all(&words, request->operands.items);
    return words;
}
