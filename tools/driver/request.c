#include "driver/request.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* What is needed only while the options are read. */
struct obstacles {
    struct words sanitizers;
    const char *static_flag;
    const char *narrow_flag;
    const char *update_flag;
    const char *shadow_option;
    bool awaits_version_script;
    bool lists_only;
};

/* Options whose value is the next word, where that word could pass for an option. */
static bool takes_value(const char *word) {
    return (starts_with(word, "-X") && word[2]) ||
           IS_ONE_OF(word, "-o", "-mllvm", "-MF", "-MT", "-MQ", "-MJ", "-D", "-U", "-I", "-L", "-u",
                     "-T", "-z", "-include", "-imacros", "-isystem", "-iquote", "-target",
                     "--for-linker");
}

static bool is_flag_with_optional_value(const char *word, const char *flag) {
    return starts_with(word, flag) && (!word[strlen(flag)] || word[strlen(flag)] == '=');
}

static bool take_our_flag(struct request *request, struct obstacles *obstacles, const char *word) {
    if (is_flag_with_optional_value(word, "-fmemprof-runtime")) {
        request->our_pass_flag = word;
    } else if (!strcmp(word, "-fno-memprof-runtime")) {
        request->our_pass_flag = NULL;
    } else if (is_flag_with_optional_value(word, "-fmemory-profile")) {
        request->stock_pass_flag = word;
    } else if (!strcmp(word, "-fno-memory-profile")) {
        request->stock_pass_flag = NULL;
    } else if (IS_ONE_OF(word, "-fmemprof-update=atomic", "-fmemprof-update=single")) {
        request->wants_atomic_updates = !strcmp(word, "-fmemprof-update=atomic");
        obstacles->update_flag = word;
    } else if (IS_ONE_OF(word, "-fmemprof-fields", "-fno-memprof-fields")) {
        request->wants_fields = !strcmp(word, "-fmemprof-fields");
    } else if (starts_with(word, "-fmemprof-use=") && word[strlen("-fmemprof-use=")]) {
        request->layout_flag = word;
    } else if (!strcmp(word, "-fmemprof-layout")) {
        request->layout_flag = request->layout_flag ? request->layout_flag : word;
    } else if (!strcmp(word, "-fno-memprof-use")) {
        request->layout_flag = NULL;
    } else if (starts_with(word, "-fmemprof-")) {
        fail("unknown flag '%s'; the flags are -fmemprof-runtime[=DIR], "
             "-fmemprof-update=atomic|single, -fmemprof-fields, -fmemprof-use=PLAN and "
             "-fmemprof-layout",
             word);
    } else {
        return false;
    }
    request->has_any_flag = true;
    return true;
}

static void note_sanitizers(struct words *enabled, const char *word) {
    bool enables = starts_with(word, "-fsanitize=");
    char *names = format_text("%s", strchr(word, '=') + 1);
    for (const char *name; (name = strsep(&names, ","));) {
        for (size_t index = 0; !enables && index < enabled->count; index++)
            if (IS_ONE_OF(name, "all", enabled->items[index]))
                enabled->items[index] = "";
        if (enables)
            words_add(enabled, name);
    }
}

/* In the option that was added last. */
static void note_place(const struct request *request, struct place *place, const char *text,
                       size_t offset_bytes) {
    if (!place->text)
        *place = (struct place){format_text("%s", text), request->options.count - 1, offset_bytes};
}

static void note_library(struct request *request, const char *word) {
    const char *name = starts_with(word, "-l:") ? word + 3 : base_name(word);
    if (starts_with(word, "-ljemalloc") || starts_with(word, "-ltcmalloc") ||
        (strstr(name, ".a") &&
         (starts_with(name, "libjemalloc") || starts_with(name, "libtcmalloc") ||
          starts_with(name, "libmimalloc"))))
        note_place(request, &request->other_allocator, word, 0);
    request->has_static_cxx_library |=
        IS_ONE_OF(name, "libstdc++.a", "libc++.a") ||
        (request->prefers_archives && IS_ONE_OF(word, "-lstdc++", "-lc++"));
}

static void note_linker_word(struct request *request, struct obstacles *obstacles, const char *word,
                             size_t offset_bytes) {
    const char *option = word + starts_with(word, "--"); /* linkers take one dash or two */
    if (obstacles->awaits_version_script)
        note_place(request, &request->version_script, word, offset_bytes);
    obstacles->awaits_version_script = !strcmp(option, "-version-script");
    if (starts_with(option, "-version-script=")) {
        const char *path = strchr(word, '=') + 1;
        note_place(request, &request->version_script, path, offset_bytes + (size_t)(path - word));
    }
    if (is_flag_with_optional_value(option, "-build-id"))
        request->has_build_id = strcmp(option, "-build-id=none") != 0;
    request->is_shared |= IS_ONE_OF(option, "-shared", "-Bshareable");
    request->is_relocatable |= IS_ONE_OF(option, "-r", "-i", "-Ur", "-relocatable");
    if (IS_ONE_OF(option, "-Bstatic", "-static", "-dn", "-Bdynamic", "-dy"))
        request->prefers_archives = !IS_ONE_OF(option, "-Bdynamic", "-dy");
    note_library(request, word);
}

static void note_linker_words(struct request *request, struct obstacles *obstacles,
                              const char *option) {
    char *copy = format_text("%s", option);
    char *rest = copy + strlen("-Wl,");
    for (const char *word; (word = strsep(&rest, ","));)
        note_linker_word(request, obstacles, word, (size_t)(word - copy));
    free(copy);
}

/* The other -memprof- options belong to -fmemory-profile-use, or our pass reads them too. */
static void note_llvm_option(struct request *request, struct obstacles *obstacles,
                             const char *word) {
    const char *option = word + starts_with(word, "--");
    if (is_flag_with_optional_value(option, "-memprof-histogram"))
        request->wants_histograms =
            !IS_ONE_OF(option + strlen("-memprof-histogram"), "=0", "=false");
    else if (starts_with(option, "-memprof-mapping-") &&
             !IS_ONE_OF(option, "-memprof-mapping-scale=3", "-memprof-mapping-granularity=64"))
        obstacles->shadow_option = word;
    else if (starts_with(option, "-memprof-instrument-") || starts_with(option, "-memprof-debug") ||
             starts_with(option, "-memprof-use-callbacks") ||
             starts_with(option, "-memprof-memory-access-callback-prefix") ||
             starts_with(option, "-memprof-guard-against-version-mismatch"))
        request->stock_pass_option = word;
}

static void note_debug_option(struct request *request, const char *word) {
    request->has_macro_information |= IS_ONE_OF(word, "-g3", "-ggdb3");
    if (IS_ONE_OF(word, "-g0", "-ggdb0", "-gline-directives-only"))
        request->turns_debug_information_off = true;
    else if (IS_ONE_OF(word, "-g", "-g1", "-g2", "-g3", "-gmlt", "-gline-tables-only", "-gfull",
                       "-glldb", "-gsce", "-gdbx", "-gmodules", "-gdwarf", "--debug") ||
             starts_with(word, "-ggdb") || starts_with(word, "-gdwarf-"))
        request->turns_debug_information_off = false;
}

static void note_option(struct request *request, struct obstacles *obstacles, const char *word) {
    request->preprocesses |= !strcmp(word, "-E");
    obstacles->lists_only |= IS_ONE_OF(word, "-M", "-MM", "-dM");
    if (IS_ONE_OF(word, "-c", "-S", "-E", "-M", "-MM", "-fsyntax-only"))
        request->stops_before_linking = true;
    else if (IS_ONE_OF(word, "-shared", "--shared"))
        request->is_shared = true;
    else if (IS_ONE_OF(word, "-r", "--emit-static-lib"))
        request->is_relocatable = true;
    else if (IS_ONE_OF(word, "-static", "--static", "-static-pie"))
        obstacles->static_flag = word;
    else if (IS_ONE_OF(word, "-m16", "-m32", "-mx32", "-m64"))
        obstacles->narrow_flag = strcmp(word, "-m64") ? word : NULL;
    else if (starts_with(word, "-fsanitize=") || starts_with(word, "-fno-sanitize="))
        note_sanitizers(&obstacles->sanitizers, word);
    else if (!strcmp(word, "-static-libstdc++"))
        request->has_static_cxx_library = true;
    else if (IS_ONE_OF(word, "-nostdlib", "-nodefaultlibs", "-nolibc"))
        request->omits_libc = true;
    else if (starts_with(word, "-mllvm="))
        note_llvm_option(request, obstacles, word + strlen("-mllvm="));
    else if (starts_with(word, "-l") || word[0] != '-')
        note_library(request, word);
    else if (starts_with(word, "--target="))
        request->target = word + strlen("--target=");
    else if (starts_with(word, "-Wl,"))
        note_linker_words(request, obstacles, word);
    else
        note_debug_option(request, word);
}

static void refuse_conflicts(const struct request *request, const struct obstacles *obstacles) {
    const char *flag = request->our_pass_flag ? request->our_pass_flag : request->stock_pass_flag;
    if (request->wants_atomic_updates && request->stock_pass_flag && !request->our_pass_flag)
        fail("%s needs -fmemprof-runtime; the pass that -fmemory-profile runs has no such mode",
             obstacles->update_flag);
    if (request->wants_fields && !request->our_pass_flag)
        fail("-fmemprof-fields needs -fmemprof-runtime");
    if (request->stock_pass_option && request->our_pass_flag &&
        (request->wants_atomic_updates || request->wants_fields))
        fail("-mllvm %s needs stock's pass, which has no %s", request->stock_pass_option,
             request->wants_fields ? "-fmemprof-fields" : obstacles->update_flag);
    if (flag && obstacles->shadow_option)
        fail("%s cannot be used with -mllvm %s: the runtime has one 8-byte counter for every 64 "
             "bytes",
             flag, obstacles->shadow_option);
    if (flag && request->layout_flag)
        fail("%s cannot be used with %s: each brings its own allocator; make two builds", flag,
             request->layout_flag);
    flag = flag ? flag : request->layout_flag;
    if (!flag)
        return;
    if (obstacles->static_flag)
        fail("%s cannot be used with %s: our allocator has to stand in front of the shared libc; "
             "link dynamically",
             flag, obstacles->static_flag);
    if (request->target && (strstr(request->target, "musl") || strstr(request->target, "android") ||
                            strstr(request->target, "gnux32")))
        fail("%s cannot be used with --target=%s: memprof needs 64-bit glibc", flag,
             request->target);
    if (obstacles->narrow_flag)
        fail("%s cannot be used with %s: memprof needs a 64-bit address space", flag,
             obstacles->narrow_flag);
    for (size_t index = 0; index < obstacles->sanitizers.count; index++)
        if (*obstacles->sanitizers.items[index])
            fail("%s cannot be used with -fsanitize=%s: a sanitizer changes the heap and its "
                 "accesses; make two builds",
                 flag, obstacles->sanitizers.items[index]);
}

struct request request_parse(const struct words *arguments) {
    struct request request = {0};
    struct obstacles obstacles = {0};
    for (size_t index = 0; index < arguments->count; index++) {
        const char *word = arguments->items[index];
        if (!strcmp(word, "--")) {
            words_add_all(&request.operands, arguments->items + index);
            break;
        }
        if (take_our_flag(&request, &obstacles, word))
            continue;
        words_add(&request.options, word);
        if (!takes_value(word) || index + 1 == arguments->count) {
            note_option(&request, &obstacles, word);
            continue;
        }
        const char *value = arguments->items[++index];
        words_add(&request.options, value);
        if (!strcmp(word, "-target"))
            request.target = value;
        if (IS_ONE_OF(word, "-Xlinker", "--for-linker"))
            note_linker_word(&request, &obstacles, value, 0);
        if (IS_ONE_OF(word, "-mllvm", "-Xclang"))
            note_llvm_option(&request, &obstacles, value);
        if (!strcmp(word, "-o"))
            request.output = value;
    }
    request.preprocesses &= !obstacles.lists_only;
    if (request.wants_histograms)
        request.stock_pass_option = "-memprof-histogram";
    refuse_conflicts(&request, &obstacles);
    free((void *)obstacles.sanitizers.items);
    return request;
}
