#include "process/signal_stack.h"

#include "base/libc.h"
#include "base/pages.h"
#include "base/slots.h"
#include "base/system.h"

/* As large as a thread's own, because a program's handler that asks for a signal stack in a thread
 * without one lands here too. It costs nothing until it is used. */
#define STACK_BYTES (8 * MIB)
#define SCARCE_STACK_BYTES (128 * KIB)

static struct slots stacks, scarce_stacks;
static THREAD_LOCAL void *our_stack;
static THREAD_LOCAL size_t our_stack_bytes;

static struct slots *our_pool(void) {
    return our_stack_bytes == STACK_BYTES ? &stacks : &scarce_stacks;
}

static stack_t current_stack(void) {
    stack_t current = {.ss_flags = SS_DISABLE};
    SYSTEM_CALL(sigaltstack, NULL, &current);
    return current;
}

static void install_unless_there_is_one(void) {
    stack_t ours = {.ss_sp = our_stack, .ss_size = our_stack_bytes};
    if (our_stack && (current_stack().ss_flags & SS_DISABLE))
        SYSTEM_CALL(sigaltstack, &ours);
}

void signal_stack_provide(void) {
    our_stack_bytes = pages_are_scarce() ? SCARCE_STACK_BYTES : STACK_BYTES;
    our_stack = slots_take(our_pool(), our_stack_bytes);
    install_unless_there_is_one();
}

void signal_stack_release(void) {
    stack_t none = {.ss_flags = SS_DISABLE};
    if (current_stack().ss_sp == our_stack && SYSTEM_CALL(sigaltstack, &none) < 0)
        return; /* in use */
    slots_give(our_pool(), our_stack, our_stack_bytes);
    our_stack = NULL;
}

INTERPOSE int sigaltstack(const stack_t *wanted, stack_t *old) {
    int result = NEXT(sigaltstack)(wanted, old);
    if (result == 0 && old && our_stack && old->ss_sp == our_stack)
        *old = (stack_t){.ss_flags = SS_DISABLE};
    if (result == 0 && wanted)
        install_unless_there_is_one();
    return result;
}
