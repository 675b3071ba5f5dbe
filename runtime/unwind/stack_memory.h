/* Which addresses an unwinder may read. A saved frame pointer can be garbage, so none is trusted.
 *
 * A thread's own stack is checked once, as it grows. Any other (a coroutine's, a signal stack) is
 * *foreign*. It may be unmapped at any time, so nothing is remembered about it. A walk asks the
 * kernel about each page that it reaches, unless it knows a live frame to lie there: see unwind.c.
 */
#ifndef MEMPROF_UNWIND_STACK_MEMORY_H
#define MEMPROF_UNWIND_STACK_MEMORY_H

#include "base/compiler.h"

struct stack_window {
    uintptr_t low;
    uintptr_t high;
};

/* The part of this thread's own stack that is known to be readable. */
extern HIDDEN THREAD_LOCAL struct stack_window stack_memory_own;

/* Called by the first thread. */
void stack_memory_start(void);

/* For a new thread that has no guard page to show where its stack ends. It counts as foreign. */
void stack_memory_disown(void);

FAST_PATH bool stack_memory_is_own(uintptr_t address) {
    return address >= stack_memory_own.low && address < stack_memory_own.high;
}

/* No page is smaller. */
enum { STACK_PAGE_BYTES = 4096 };

struct stack_window stack_memory_around_slow(uintptr_t stack_pointer);

/* Readable memory that contains an address in the running function's frame. */
FAST_PATH struct stack_window stack_memory_around(uintptr_t stack_pointer) {
    if (LIKELY(stack_memory_is_own(stack_pointer)))
        return stack_memory_own;
    return stack_memory_around_slow(stack_pointer);
}

/* Reads a word, moving the window there if need be. Returns false if it is not readable. */
bool stack_memory_read(struct stack_window *window, uintptr_t address, uintptr_t *value);

#endif
