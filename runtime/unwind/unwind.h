/* Walks the call stack by cached rules. A frame that the rules cannot describe sends the whole
 * walk to unwind_full.h. */
#ifndef MEMPROF_UNWIND_UNWIND_H
#define MEMPROF_UNWIND_UNWIND_H

#include "unwind/stack.h"
#include "unwind/stack_memory.h"

#include <assert.h>

/* A function's registers at the moment that it made a call. */
struct unwind_start {
    uintptr_t return_address;
    uintptr_t stack_pointer;
    uintptr_t frame_pointer;
};

/* Those of the running function's caller. */
#define UNWIND_START_AT_CALLER()                                                                   \
    ((struct unwind_start){(uintptr_t)__builtin_return_address(0),                                 \
                           (uintptr_t)__builtin_dwarf_cfa(),                                       \
                           *(uintptr_t *)__builtin_frame_address(0)})

/* Fills an empty stack. Only the runtime's own frames may lie between here and the start. */
void unwind(const struct unwind_start *start, struct stack *stack);

/* Enough for the default depth. */
enum { UNWIND_LOG_PAIRS = 64, UNWIND_LOG_SINGLES = 96 };
enum { UNWIND_LOG_FOREIGN_WORDS = 128, UNWIND_LOG_DOUBTS = 8 };
/* The last pair is repeated up to a multiple of this. */
enum { UNWIND_LOG_STEP = 4 };
static_assert(UNWIND_LOG_PAIRS % UNWIND_LOG_STEP == 0, "the repeated pairs must fit");

typedef uintptr_t word_pair __attribute__((vector_size(2 * sizeof(uintptr_t))));

/* The words on which a walk's result depended. */
struct unwind_log {
    uint16_t pair_count;
    uint16_t single_count;
    uint16_t foreign_count; /* either these two are used, or the two above */
    uint16_t doubt_count;
    bool is_foreign;
    bool uses_first_frame_pointer;
    union {
        /* On the thread's own stack. A frame pointer and the return address above it are kept as a
         * pair, which one instruction can compare. */
        struct {
            const void *pair_addresses[UNWIND_LOG_PAIRS];
            word_pair pairs[UNWIND_LOG_PAIRS];
            struct unwind_read {
                const uintptr_t *address;
                uintptr_t value;
            } singles[UNWIND_LOG_SINGLES];
        };
        /* On a foreign one, in the order of reading. Places, and values that point into the stack,
         * count from the first stack pointer, so that one log serves many fibers. */
        struct {
            /* A frame that may end below its last byte is readable if both are in one page. */
            struct unwind_doubt {
                uintptr_t sure_offset;
                uintptr_t last_offset;
            } doubts[UNWIND_LOG_DOUBTS];
            struct unwind_foreign_read {
                uintptr_t offset;
                uintptr_t value;
                uintptr_t base_mask; /* all ones if the value counts from the stack pointer */
            } foreign[UNWIND_LOG_FOREIGN_WORDS];
        };
    };
};

/* Whether all those words are as they were. It must stop at the first that is not: only the words
 * before one show that it is in a live frame. */
FAST_PATH bool unwind_foreign_log_holds(const struct unwind_log *log, uintptr_t stack_pointer) {
    for (const struct unwind_doubt *doubt = log->doubts; doubt != log->doubts + log->doubt_count;
         doubt++)
        if (((stack_pointer + doubt->sure_offset) ^ (stack_pointer + doubt->last_offset)) >=
            STACK_PAGE_BYTES)
            return false;
    for (const struct unwind_foreign_read *read = log->foreign;
         read != log->foreign + log->foreign_count; read++)
        if (UNLIKELY(*(const volatile uintptr_t *)(stack_pointer + read->offset) !=
                     read->value + (stack_pointer & read->base_mask)))
            return false;
    return true;
}

/* The same on the thread's own stack, where the walk's start must be the same. */
FAST_PATH bool unwind_log_holds(const struct unwind_log *log) {
    typedef word_pair stack_pair __attribute__((aligned(sizeof(uintptr_t)), may_alias));
    word_pair pairs_change = {0};
    for (size_t first = 0; first < log->pair_count; first += UNWIND_LOG_STEP)
#pragma GCC unroll 4
        for (size_t index = 0; index < UNWIND_LOG_STEP; index++)
            pairs_change |=
                *(const stack_pair *)log->pair_addresses[first + index] ^ log->pairs[first + index];
    uintptr_t change = pairs_change[0] | pairs_change[1];
    for (const struct unwind_read *read = log->singles; read != log->singles + log->single_count;
         read++)
        change |= *read->address ^ read->value;
    return !change;
}

/* As unwind, but slower. Returns whether the log is all that the result depends on, beside the
 * start and the module map, and is safe to check. */
bool unwind_with_log(const struct unwind_start *start, struct stack *stack, struct unwind_log *log);

#endif
