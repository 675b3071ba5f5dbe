/* Runs the real clang. */
#ifndef MEMPROF_DRIVER_CLANG_H
#define MEMPROF_DRIVER_CLANG_H

#include "base/words.h"

struct clang {
    const char *path;
    bool uses_response_file; /* the user's command did, so ours may be too long for exec */
};

_Noreturn void clang_exec(const struct clang *clang, const struct words *arguments);

/* Returns only if clang succeeds. Otherwise this process ends in the same way. */
void clang_run(const struct clang *clang, const struct words *arguments);

/* All that clang prints when the option is put before the arguments, or NULL if it fails. */
char *clang_ask(const struct clang *clang, const char *option, const struct words *arguments);

/* The file that clang would have the linker write, or NULL if it would not link. Only it knows
 * which inputs are headers, or not inputs. Without an answer this is "": given our inputs, clang
 * then either reports its error or links them. */
const char *clang_link_output(const struct clang *clang, const struct words *arguments);

#endif
