/* What a compiler command line asks for, as far as profiling is concerned. */
#ifndef MEMPROF_DRIVER_REQUEST_H
#define MEMPROF_DRIVER_REQUEST_H

#include "base/words.h"

#include <string.h>

/* Some text within one of the options. */
struct place {
    const char *text; /* a copy, or NULL if there is no such place */
    size_t option_index;
    size_t offset_bytes;
};

struct request {
    struct words options;  /* the user's, without ours */
    struct words operands; /* "--" and what follows it */

    const char *our_pass_flag;     /* -fmemprof-runtime[=DIR], or NULL */
    const char *stock_pass_flag;   /* -fmemory-profile[=DIR], or NULL */
    const char *stock_pass_option; /* an -mllvm option that only stock's pass has, or NULL */
    bool wants_histograms;
    bool wants_atomic_updates;
    bool wants_fields;
    const char *layout_flag; /* -fmemprof-use=PLAN, -fmemprof-layout, or NULL */

    bool has_any_flag; /* of ours, if only one that cancels another */

    const char *output;        /* or NULL */
    bool preprocesses;         /* the output is the preprocessed source */
    const char *target;        /* the triple, or NULL */
    bool stops_before_linking; /* if false, it may still have nothing to link */
    bool is_shared;
    bool is_relocatable;
    bool has_static_cxx_library;
    bool has_build_id;
    bool omits_libc;
    bool prefers_archives;        /* -Bstatic is in force */
    struct place version_script;  /* the first one's path */
    struct place other_allocator; /* the first library that is a well-known allocator */
    bool turns_debug_information_off;
    bool has_macro_information;
};

static inline bool request_is_profiling(const struct request *request) {
    return request->our_pass_flag || request->stock_pass_flag;
}

static inline bool request_is_ours(const struct request *request) {
    return request_is_profiling(request) || request->layout_flag;
}

/* The layout plan's path, or NULL. */
static inline const char *request_plan(const struct request *request) {
    const char *equals = request->layout_flag ? strchr(request->layout_flag, '=') : NULL;
    return equals ? equals + 1 : NULL;
}

/* Fails, with the reason, on a combination that cannot be profiled. */
struct request request_parse(const struct words *arguments);

#endif
