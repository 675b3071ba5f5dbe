/* libtool, and many a makefile, leave the compiler's flags out of a link. */
#ifndef MEMPROF_DRIVER_INPUTS_H
#define MEMPROF_DRIVER_INPUTS_H

#include "driver/request.h"

/* What the objects among a link's inputs were compiled for. */
struct input_traits {
    bool count_accesses;
    bool have_hints;
    bool have_allocator; /* the user links a runtime or the layout library by hand */
};

struct input_traits inputs_examine(const struct request *request);

#endif
