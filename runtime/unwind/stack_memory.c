#include "unwind/stack_memory.h"

#include "base/pages.h"
#include "base/system.h"

#include <pthread.h>
#include <sys/mman.h>

extern void *__libc_stack_end;

THREAD_LOCAL struct stack_window stack_memory_own;
/* Nothing at or below this address is this thread's own stack. */
static THREAD_LOCAL uintptr_t foreign_limit;

static struct stack_window page_around(uintptr_t address) {
    uintptr_t low = align_down(address, page_bytes());
    return (struct stack_window){low, low + page_bytes()};
}

void stack_memory_start(void) {
    stack_memory_own = page_around((uintptr_t)__libc_stack_end);
}

void stack_memory_disown(void) {
    foreign_limit = UINTPTR_MAX;
}

/* The stack is the thread's own if no gap and no guard page lies between it and the top. */
static bool extend_own_to(uintptr_t low) {
    struct stack_window *own = &stack_memory_own;
    /* Ask about gaps first: probing below the first thread's stack would make it grow. */
    if (SYSTEM_CALL(msync, low, own->low - low, MS_ASYNC) < 0)
        return false;
    while (own->low > low && system_is_readable(own->low - page_bytes()))
        own->low -= page_bytes();
    return own->low == low;
}

struct stack_window stack_memory_around_slow(uintptr_t stack_pointer) {
    struct stack_window *own = &stack_memory_own;
    struct stack_window page = page_around(stack_pointer);
    if (!own->high) /* glibc keeps a new thread's descriptor at the top of its stack */
        *own = page_around((uintptr_t)pthread_self());
    if (page.low < own->low && page.low > foreign_limit && !extend_own_to(page.low))
        foreign_limit = page.low;
    return page.low >= own->low && page.low < own->high ? *own : page;
}

bool stack_memory_read(struct stack_window *window, uintptr_t address, uintptr_t *value) {
    if (address % sizeof *value != 0)
        return false;
    if (address < window->low || address >= window->high) {
        if (stack_memory_is_own(address))
            *window = stack_memory_own;
        else if (system_is_readable(arch_untag(address)))
            *window = page_around(address);
        else
            return false;
    }
    *value = *(const uintptr_t *)address;
    return true;
}
