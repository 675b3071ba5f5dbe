#include "context/contexts.h"

#include "base/id_table.h"
#include "base/libc.h"
#include "base/options.h"
#include "base/pages.h"
#include "base/word_map.h"
#include "context/recent_walks.h"

static_assert(LABELS_MOST_IDS <= 1 << CONTEXT_LABEL_SET_BITS, "a context holds any label set");

uint32_t contexts_first_own_id = 1;

static struct lock contexts_lock; /* guards changes to all below */
static struct word_map by_hash;
static struct id_table by_id = {.element_bytes = sizeof(struct context *), .is_dense = true};
static struct piece_pool storage;
static _Atomic uint32_t count;

FAST_PATH bool has_same_frames(const struct context *context, const struct stack *stack) {
    uint32_t difference = 0;
    for (uint32_t index = 0; index < stack->depth; index++)
        difference |= context->frame_ids[index] ^ stack->frame_ids[index];
    return !difference;
}

FAST_PATH uint32_t find(const struct entry_point *entry_point, const struct stack *stack) {
    const struct context *context = (const struct context *)word_map_get(&by_hash, stack->hash);
    for (; context; context = context->same_hash)
        if (LIKELY(context->entry_point == entry_point && context->depth == stack->depth &&
                   context->is_cut == stack->is_cut && context->label_set == labels_current &&
                   has_same_frames(context, stack)))
            return context->id;
    return 0;
}

static uint32_t add(const struct entry_point *entry_point, const struct stack *stack) {
    size_t frames_bytes = stack->depth * sizeof *stack->frame_ids;
    struct context **listed = count < INT32_MAX ? id_table_make(&by_id, count + 1) : NULL;
    struct context *context =
        listed ? piece_pool_take(&storage, sizeof *context + frames_bytes) : NULL;
    if (!context)
        return 0;
    context->entry_point = entry_point;
    context->same_hash = (const struct context *)word_map_get(&by_hash, stack->hash);
    context->id = count + 1;
    context->depth = (uint16_t)stack->depth;
    context->is_cut = stack->is_cut;
    context->label_set = labels_current & ((1u << CONTEXT_LABEL_SET_BITS) - 1);
    glibc.memcpy(context->frame_ids, stack->frame_ids, frames_bytes);
    *listed = context;
    STORE_RELEASE(&count, context->id);
    return word_map_put(&by_hash, stack->hash, (uintptr_t)context) ? context->id : 0;
}

static SLOW_PATH uint32_t find_or_add(const struct entry_point *entry_point,
                                      const struct stack *stack) {
    lock_acquire(&contexts_lock);
    uint32_t id = find(entry_point, stack);
    if (!id)
        id = add(entry_point, stack);
    lock_release(&contexts_lock);
    return id;
}

static SLOW_PATH uint32_t walk_and_find(const struct entry_point *entry_point,
                                        const struct unwind_start *start,
                                        struct recent_walk *recent) {
    uint32_t context_size = options_context_size();
    uint32_t frame_ids[context_size];
    struct stack stack = {frame_ids, .capacity = context_size - 1,
                          .hash = (uintptr_t)entry_point + labels_current};
    bool is_logged = false;
    if (recent && recent_walk_is_due(recent)) {
        recent->context_id = 0;
        recent->entry_point = entry_point;
        recent->start = *start;
        recent->label_set = labels_current;
        recent->generation = LOAD_RELAXED(&frames_generation);
        is_logged = unwind_with_log(start, &stack, &recent->log);
    } else {
        unwind(start, &stack);
    }
    stack.hash |= (uint64_t)1 << 63; /* no key is zero */
    uint32_t id = find(entry_point, &stack);
    if (UNLIKELY(!id))
        id = find_or_add(entry_point, &stack);
    if (is_logged)
        recent->context_id = id;
    return id;
}

uint32_t contexts_capture(const struct entry_point *entry_point, const struct unwind_start *start) {
    struct recent_walk *recent = recent_walks_slot(start);
    uint32_t id = recent ? recent_walk_check(recent, entry_point, start) : 0;
    return id ? id : walk_and_find(entry_point, start, recent);
}

uint32_t contexts_count(void) {
    return LOAD_ACQUIRE(&count);
}

const struct context *contexts_get(uint32_t id) {
    return *(const struct context **)id_table_find(&by_id, id);
}

uint32_t contexts_renew(void) {
    word_map_reset(&by_hash);
    recent_walks_release();
    return count + 1;
}

void contexts_visit_locks(lock_visitor *visit) {
    visit(&contexts_lock);
}
