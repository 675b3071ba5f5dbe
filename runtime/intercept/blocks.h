/* The three things that malloc.c and new.c do: allocate, reallocate and free a recorded block.
 *
 *   blocks_allocate ── contexts_capture ── heap_take ── recorder_begin_block
 *   blocks_free ────── heap_find ── recorder_end_block ── heap_give
 */
#ifndef MEMPROF_INTERCEPT_BLOCKS_H
#define MEMPROF_INTERCEPT_BLOCKS_H

#include "heap/heap.h"
#include "stack/contexts.h"

/* A call from the program to one of the runtime's functions. */
struct call {
    const struct entry_point *entry_point;
    struct unwind_start caller;
};

/* Declares `call`, for the function that is running. */
#define DESCRIBE_CALL(function, shown_name)                                                        \
    static const struct entry_point entry_point = {shown_name, (void (*)(void))(function)};        \
    const struct call call = {&entry_point, UNWIND_START_AT_CALLER()}

/* These return NULL and set errno if there is no memory. `alignment` is a power of two. */
void *blocks_allocate(size_t size_bytes, const struct call *call);
void *blocks_allocate_aligned(size_t size_bytes, size_t alignment, const struct call *call);
void *blocks_reallocate(void *pointer, size_t size_bytes, const struct call *call);

/* Keeps errno. A pointer that is not from this heap goes to libc. */
void blocks_free(void *pointer, const struct call *call);

#endif
