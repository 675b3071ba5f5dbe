/* Runs the real clang. */
#ifndef MEMPROF_DRIVER_CLANG_H
#define MEMPROF_DRIVER_CLANG_H

#include "base/words.h"

struct clang {
    const char *path;
    bool uses_response_file; /* the user's command did, so ours may be too long for exec */
};

/* Whether clang would run the linker. Only it knows which inputs are headers, or not inputs. */
bool clang_would_link(const struct clang *clang, const struct words *arguments);

_Noreturn void clang_exec(const struct clang *clang, const struct words *arguments);

#endif
