/* What a compiler command line asks for, as far as profiling is concerned. */
#ifndef MEMPROF_DRIVER_REQUEST_H
#define MEMPROF_DRIVER_REQUEST_H

#include "base/words.h"

struct request {
    struct words options;  /* the user's, without ours */
    struct words operands; /* "--" and what follows it */

    const char *our_pass_flag;   /* -fmemprof-runtime[=DIR], or NULL */
    const char *stock_pass_flag; /* -fmemory-profile[=DIR], or NULL */
    bool wants_atomic_updates;
    bool wants_fields;
    const char *layout_flag; /* -fmemprof-use=PLAN, -fmemprof-layout, or NULL */

    const char *target;        /* the triple, or NULL */
    bool stops_before_linking; /* if false, it may still have nothing to link */
    bool is_shared;
    bool is_relocatable;
    bool has_static_cxx_library;
    bool has_build_id;
    bool turns_debug_information_off;
    bool has_macro_information;
};

static inline bool request_is_profiling(const struct request *request) {
    return request->our_pass_flag || request->stock_pass_flag;
}

static inline bool request_is_ours(const struct request *request) {
    return request_is_profiling(request) || request->layout_flag;
}

/* Fails, with the reason, on a combination that cannot be profiled. */
struct request request_parse(const struct words *arguments);

#endif
