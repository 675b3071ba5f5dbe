#include "alloc/blocks.h"

#include "base/messages.h"
#include "base/options.h"
#include "counters/fields.h"
#include "dump/dump.h"
#include "process/failures.h"
#include "process/guard.h"
#include "process/interpose.h"
#include "record/recorder.h"
#include "unwind/frames.h"

#include <errno.h>

/* No more than malloc gives by itself. */
#define ANY_ALIGNMENT ((size_t)1)

/* As in stock, a block of no bytes is one of one byte. */
FAST_PATH size_t recorded_size(size_t size_bytes) {
    return size_bytes + (size_bytes == 0);
}

static SLOW_PATH void *pass_on(size_t size_bytes, size_t alignment) {
    if (!next_allocator.posix_memalign) /* we are still looking it up */
        return NULL;
    /* Some allocators align a tiny block only as far as its size. */
    if (alignment <= _Alignof(max_align_t))
        return next_allocator.malloc(max_u64(size_bytes, alignment));
    void *memory = NULL;
    int error = next_allocator.posix_memalign(&memory, alignment, size_bytes);
    if (error)
        errno = error;
    return memory;
}

/* For a call that has interrupted the runtime, or for which our heap has no room. */
static SLOW_PATH void *allocate_unrecorded(size_t size_bytes, size_t alignment) {
    void *memory = pass_on(size_bytes, alignment);
    dump_unrecorded_blocks += memory != NULL;
    if (!memory)
        manners_on_failed_allocation(size_bytes, true);
    return memory;
}

/* Inside the guard, which this leaves. */
FAST_PATH void *allocate_recorded(size_t size_bytes, size_t alignment, const struct call *call) {
    uint32_t context_id = contexts_capture(call->entry_point, &call->caller);
    struct new_block block = {0};
    if (LIKELY(context_id))
        block = heap_take(size_bytes, alignment);
    if (LIKELY(block.memory))
        recorder_begin_block(block, size_bytes, context_id);
    guard_leave();
    return LIKELY(block.memory) ? block.memory : allocate_unrecorded(size_bytes, alignment);
}

FAST_PATH bool is_wanted(size_t size_bytes) {
    return LIKELY(!sampler_interval_bytes) || sampler_picks(size_bytes);
}

FAST_PATH void *allocate(size_t size_bytes, size_t alignment, const struct call *call) {
    if (UNLIKELY(!guard_enter()))
        return allocate_unrecorded(size_bytes, alignment);
    if (is_wanted(recorded_size(size_bytes)))
        return allocate_recorded(recorded_size(size_bytes), alignment, call);
    guard_leave();
    return pass_on(size_bytes, alignment);
}

static SLOW_PATH void *refuse_size(size_t size_bytes) {
    manners_on_failed_allocation(size_bytes, true);
    errno = ENOMEM;
    return NULL;
}

static SLOW_PATH void *allocate_watched(size_t size_bytes, size_t alignment,
                                        const struct call *call) {
    if (!manners_allow_size(size_bytes))
        return refuse_size(size_bytes);
    void *memory = allocate(size_bytes, alignment, call);
    if (memory && !heap_is_foreign(memory))
        manners_after_allocation(memory, recorded_size(size_bytes));
    return memory;
}

void *blocks_allocate(size_t size_bytes, const struct call *call) {
    return UNLIKELY(manners_watch_blocks) ? allocate_watched(size_bytes, ANY_ALIGNMENT, call)
                                          : allocate(size_bytes, ANY_ALIGNMENT, call);
}

void *blocks_allocate_aligned(size_t size_bytes, size_t alignment, const struct call *call) {
    return allocate_watched(size_bytes, alignment, call);
}

/* Inside the guard. */
static SLOW_PATH _Noreturn void reject_pointer(const void *pointer, const struct call *call) {
    struct live_block block;
    bool is_inside = heap_find_around(pointer, &block) && block.address != (uintptr_t)pointer;
    if (is_inside)
        message("invalid pointer: %s was given 0x%zx, which is %zu bytes into a block of %zu bytes",
                call->entry_point->name, (uintptr_t)pointer, (uintptr_t)pointer - block.address,
                block.size_bytes);
    else
        message("double free: %s was given 0x%zx, which is not allocated", call->entry_point->name,
                (uintptr_t)pointer);
    dump_print_context(contexts_capture(call->entry_point, &call->caller));
    if (is_inside && block.context_id != RECORD_UNSAMPLED) {
        message("the block was allocated here:");
        dump_print_context(block.context_id);
    }
    guard_leave();
    abort();
}

static SLOW_PATH void free_foreign(void *pointer) {
    int saved_errno = errno;
    next_allocator.free(pointer);
    errno = saved_errno;
}

FAST_PATH bool is_called_by_loader(const struct call *call) {
    return call->caller.return_address - frames_loader_code.start <
           frames_loader_code.end - frames_loader_code.start;
}

void blocks_free(void *pointer, const struct call *call) {
    if (!pointer || (UNLIKELY(manners_watch_blocks) && !heap_is_foreign(pointer) &&
                     !manners_allow_free(pointer)))
        return;
    if (UNLIKELY(!guard_enter())) {
        if (heap_is_foreign(pointer)) /* one of ours has to stay live */
            free_foreign(pointer);
        return;
    }
    if (UNLIKELY(is_called_by_loader(call)))
        frames_note_freed(pointer);
    struct live_block block;
    if (LIKELY(heap_find(pointer, &block) && recorder_end_block(&block))) {
        heap_give(&block);
        guard_leave();
    } else if (heap_is_foreign(pointer)) {
        guard_leave();
        free_foreign(pointer);
    } else {
        reject_pointer(pointer, call);
    }
}

size_t blocks_usable_size(void *pointer) {
    struct live_block block;
    if (heap_find(pointer, &block))
        return block.size_bytes;
    startup_ensure();
    return heap_is_foreign(pointer) ? next_allocator.malloc_usable_size(pointer) : 0;
}

/* Inside the guard. In the profile the old block ends and a new one begins, whether or not it
 * moves. Returns NULL, with nothing changed, if our heap has no room. */
static void *reallocate_ours(struct live_block *old, size_t size_bytes, const struct call *call) {
    uint32_t context_id = is_wanted(size_bytes) ? contexts_capture(call->entry_point, &call->caller)
                                                : RECORD_UNSAMPLED;
    if (!context_id)
        return NULL;
    bool stays = heap_make_room(old, size_bytes, recorder_lets_blocks_move());
    struct new_block block = {0};
    if (!stays) {
        block = size_bytes > old->size_bytes ? heap_take_with_headroom(size_bytes)
                                             : heap_take(size_bytes, HEAP_ALIGNMENT);
        if (!block.memory)
            return NULL;
        heap_copy(block.memory, old, min_u64(size_bytes, old->size_bytes));
    }
    if (!recorder_end_block_keeping(old, stays && context_id == old->context_id ? size_bytes : 0))
        reject_pointer((void *)old->address, call);
    if (stays)
        block = heap_resize_in_place(old, size_bytes);
    else
        heap_give(old);
    recorder_begin_block(block, size_bytes, context_id);
    return block.memory;
}

/* A block of the next allocator's becomes one of ours only as a sample. */
static void *reallocate_foreign(void *pointer, size_t size_bytes, const struct call *call) {
    startup_ensure();
    if (!sampler_interval_bytes || size_bytes == 0 || !guard_enter())
        return next_allocator.realloc(pointer, size_bytes);
    bool is_sample = sampler_picks(size_bytes);
    guard_leave();
    /* An allocator that cannot tell a block's size can at least give it a known one. */
    bool knows_size = is_sample && is_same_module((void *)next_allocator.malloc,
                                                  (void *)next_allocator.malloc_usable_size);
    if (!knows_size)
        pointer = next_allocator.realloc(pointer, size_bytes);
    if (!is_sample || !pointer || !guard_enter())
        return pointer;
    void *memory = allocate_recorded(size_bytes, ANY_ALIGNMENT, call);
    if (!memory)
        return knows_size ? NULL : pointer;
    glibc.memcpy(memory, pointer,
                 knows_size ? min_u64(size_bytes, next_allocator.malloc_usable_size(pointer))
                            : size_bytes);
    next_allocator.free(pointer);
    return memory;
}

void *blocks_reallocate(void *pointer, size_t size_bytes, const struct call *call) {
    if (!pointer)
        return blocks_allocate(size_bytes, call);
    if (heap_is_foreign(pointer))
        return reallocate_foreign(pointer, size_bytes, call);
    if (size_bytes == 0 && options.allocator_frees_and_returns_null_on_realloc_zero) {
        blocks_free(pointer, call);
        return NULL;
    }
    size_bytes = recorded_size(size_bytes);

    struct live_block old;
    bool is_live = heap_find(pointer, &old);
    if (fields_are_counted() && is_live)
        fields_note_reallocation(old.address);
    void *memory = NULL;
    bool is_watched = manners_watch_blocks && is_live; /* its hooks expect the block to move */
    if (!is_watched && guard_enter()) {
        if (!is_live)
            reject_pointer(pointer, call);
        memory = reallocate_ours(&old, size_bytes, call);
        guard_leave();
    }
    if (memory || !is_live)
        return memory;
    memory = is_watched ? blocks_allocate(size_bytes, call)
                        : allocate_unrecorded(size_bytes, ANY_ALIGNMENT);
    if (memory) {
        glibc.memcpy(memory, pointer, min_u64(size_bytes, old.size_bytes));
        blocks_free(pointer, call);
    }
    return memory;
}
