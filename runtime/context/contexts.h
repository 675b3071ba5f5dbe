/* A context is an allocation function, the stack that called it, and the thread's labels. Each has
 * a dense id from 1. */
#ifndef MEMPROF_CONTEXT_CONTEXTS_H
#define MEMPROF_CONTEXT_CONTEXTS_H

#include "base/entry_point.h"
#include "base/lock.h"
#include "unwind/unwind.h"

enum { CONTEXT_LABEL_SET_BITS = 15 };

struct context {
    const struct entry_point *entry_point;
    const struct context *same_hash; /* an older context */
    uint32_t id;
    uint16_t depth;
    uint16_t label_set : CONTEXT_LABEL_SET_BITS;
    bool is_cut : 1;
    uint32_t frame_ids[];
};

/* The id of the calling context, which is added if it is new. 0 if there is no memory for that.
 * Finding a known context takes no lock. */
uint32_t contexts_capture(const struct entry_point *entry_point, const struct unwind_start *start);

uint32_t contexts_count(void);
const struct context *contexts_get(uint32_t id);

/* Gives every stack a new context from here on, and returns the first id that one can have. There
 * must be no other thread. */
uint32_t contexts_renew(void);

/* In the child of a fork, an id below this one marks a block as inherited. */
extern HIDDEN uint32_t contexts_first_own_id;

FAST_PATH bool contexts_is_inherited(uint32_t id) {
    return id < contexts_first_own_id;
}

/* While the lock is held, no context is added. */
void contexts_visit_locks(lock_visitor *visit);

#endif
