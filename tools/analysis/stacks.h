/* A context's stack as frames: all of them, or those that matter to the program's author. */
#ifndef MEMPROF_TOOLS_STACKS_H
#define MEMPROF_TOOLS_STACKS_H

#include "profile/profile.h"

struct stack_entry {
    const struct frame *frame;
    uint32_t site;
    uint32_t folded_count; /* the library frames inside this one that are left out */
    bool is_library;
};

/* Leaf first. */
typedef VECTOR(struct stack_entry) stack_entries;

/* Both replace what the entries held. */
void stack_expand(const struct profile *profile, uint32_t context, stack_entries *entries);

/* Of each run of library frames, keeps the one that the user's code called. Drops the frames that
 * start the program or thread. A stack that is all library is kept whole. */
void stack_trim(const struct profile *profile, uint32_t context, stack_entries *entries);

/* Whether the frame is in a system library, the C++ library's headers or start-up code. */
bool frame_is_library(const struct profile *profile, uint32_t site, const struct frame *frame);

#endif
