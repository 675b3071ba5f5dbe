/* Each busy thread remembers the words that its recent walks read, and the contexts they led to.
 *
 * A walk depends on nothing else, so if it starts from the same place and those words are
 * unchanged, it would find the same context. Checking that takes independent loads, where a walk
 * is a chain of loads and lookups, followed by a search for the context. */
#ifndef MEMPROF_CONTEXT_RECENT_WALKS_H
#define MEMPROF_CONTEXT_RECENT_WALKS_H

#include "context/labels.h"
#include "unwind/frames.h"
#include "unwind/stack_memory.h"
#include "unwind/unwind.h"

enum { RECENT_WALKS_LOG2 = 8 };

struct recent_walk {
    _Alignas(CACHE_LINE_BYTES) const void *entry_point;
    struct unwind_start start;
    uint32_t context_id; /* 0 if there is no walk here */
    uint32_t generation; /* of the module map */
    uint32_t label_set;
    uint32_t misses;
    struct unwind_log log;
};

/* NULL until the thread has allocated often enough to be worth the memory. */
extern HIDDEN THREAD_LOCAL struct recent_walk *recent_walks;
void recent_walks_consider_starting(void);

/* Gives the memory back, and forgets every walk. */
void recent_walks_release(void);

/* The one place where a walk from this start can be, or NULL. */
FAST_PATH struct recent_walk *recent_walks_slot(const struct unwind_start *start) {
    if (UNLIKELY(!recent_walks)) {
        recent_walks_consider_starting();
        return NULL;
    }
    /* Most calls come through a wrapper, so two more return addresses go in, where frame pointers
     * seem to lead to them. A wrong guess only picks another slot. */
    uintptr_t stack_pointer = start->stack_pointer;
    uintptr_t place = stack_pointer;
    uintptr_t readable_end = stack_memory_own.high;
    if (UNLIKELY(!stack_memory_is_own(stack_pointer))) { /* fibers that run alike share a slot */
        place = stack_pointer % STACK_PAGE_BYTES;
        readable_end = align_up(stack_pointer, STACK_PAGE_BYTES);
    }
    uint64_t key = start->return_address + (place << 16);
    uintptr_t link = start->frame_pointer;
    uintptr_t last_link = readable_end - 2 * sizeof link;
    for (int level = 0; level < 2 && link >= stack_pointer && link <= last_link; level++) {
        key = key * 31 + ((const uintptr_t *)link)[1];
        link = ((const uintptr_t *)link)[0];
    }
    return &recent_walks[key * 0x9e3779b97f4a7c15 >> (64 - RECENT_WALKS_LOG2)];
}

/* The context that a walk would find now, or 0 if this one does not tell. */
FAST_PATH uint32_t recent_walk_check(const struct recent_walk *walk, const void *entry_point,
                                     const struct unwind_start *start) {
    uintptr_t shift = start->stack_pointer - walk->start.stack_pointer;
    if (!walk->context_id || walk->start.return_address != start->return_address ||
        walk->entry_point != entry_point ||
        (walk->log.uses_first_frame_pointer &&
         walk->start.frame_pointer + shift != start->frame_pointer) ||
        walk->label_set != labels_current || walk->generation != LOAD_RELAXED(&frames_generation))
        return 0;
    bool holds = UNLIKELY(walk->log.is_foreign)
                     ? unwind_foreign_log_holds(&walk->log, start->stack_pointer)
                     : shift == 0 && unwind_log_holds(&walk->log);
    return holds ? walk->context_id : 0;
}

/* Call after a failed check. Logging a walk is slow, so only a few misses replace one. */
static inline bool recent_walk_is_due(struct recent_walk *walk) {
    return walk->misses++ % 64 == 0;
}

#endif
