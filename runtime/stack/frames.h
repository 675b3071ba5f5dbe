/* What is known about each return address: which frame it is, and the rule for stepping over it.
 *
 * A *frame* is a place in a module, with a dense id. Stacks are made of these ids, so they mean
 * the same after a library is unloaded, or loaded again elsewhere. */
#ifndef MEMPROF_STACK_FRAMES_H
#define MEMPROF_STACK_FRAMES_H

#include "base/lock.h"
#include "stack/frame_rule.h"
#include "stack/modules.h"

struct frame {
    uint32_t module_id; /* 0 for code outside any module, such as a JIT's */
    uintptr_t address;  /* the return address minus one: as in the file, if there is a module */
};

/* A frame id in the upper half, and a frame_rule in the lower. Never zero. The id is 0 for a frame
 * that stacks leave out: the runtime's own, or one that is plainly garbage. */
typedef uint64_t frame_facts;

FAST_PATH uint32_t frame_facts_id(frame_facts facts) {
    return (uint32_t)(facts >> 32);
}

/* Learns the modules that are loaded. `own_code` is the runtime's. Takes the loader's lock. */
void frames_start(struct address_range own_code);

/* The cache, from return address to frame_facts. */
extern HIDDEN struct word_map frames_by_return_address;

/* Whether a handler returns to this address, where the architecture has no unwind table for that.
 */
bool frames_is_signal_return(uintptr_t return_address);

/* Takes a lock only for an address that the cache does not have. */
frame_facts frames_look_up(uintptr_t return_address);

/* The loader frees a module's link_map after it unmaps the module and before it can map another,
 * whoever asked for that. So every pointer that the loader frees is shown to frames_note_freed. */
extern HIDDEN struct address_range frames_loader_code;
void frames_note_freed(const void *pointer);

/* Changes whenever a return address may have changed its meaning. */
extern HIDDEN _Atomic uint32_t frames_generation;

uint32_t frames_count(void);
struct frame frames_get(uint32_t id);

void frames_visit_locks(lock_visitor *visit);

#endif
