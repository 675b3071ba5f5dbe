/* Clang's configuration files: those that --config names, and those that it reads by default. They
 * may hold our flags, which clang would refuse, and options that we must know of. */
#ifndef MEMPROF_DRIVER_CONFIGURATION_H
#define MEMPROF_DRIVER_CONFIGURATION_H

#include "driver/clang.h"

/* The same command with the files' words in their place, so that clang has no file left to read.
 * Words that a file marks with $ are included only for a link. */
struct configured_command {
    struct words for_compiling;
    struct words for_linking;
};

struct configured_command configuration_apply(const struct clang *clang,
                                              const struct words *arguments);

#endif
