#include "process/threads.h"

#include "context/recent_walks.h"
#include "counters/fields.h"
#include "dump/dump.h"
#include "heap/heap.h"
#include "process/guard.h"
#include "process/interpose.h"
#include "process/signal_stack.h"
#include "process/timer_thread.h"
#include "record/peak.h"

/* One of the process's first keys, so that setting it allocates nothing. */
static pthread_key_t exit_key;

/* The first thread and those from pthread_create: the ones whose end we are sure to see. */
static _Atomic uint32_t program_thread_count;
static THREAD_LOCAL bool is_program_thread;

static void count_thread_out(void) {
    if (--program_thread_count == 0)
        timer_thread_stop();
}

/* Later destructors may still allocate and free; they go to the shared pools. */
static void detach(void *unused) {
    (void)unused;
    if (guard_enter()) {
        thread_cache_close();
        recent_walks_release();
        peak_remove_thread();
        fields_detach_thread();
        signal_stack_release();
        guard_leave();
    }
    if (is_program_thread)
        count_thread_out();
}

void threads_start(void) {
    pthread_key_create(&exit_key, detach);
    threads_restart_after_fork();
}

void threads_restart_after_fork(void) {
    is_program_thread = true;
    program_thread_count = 1;
}

void threads_attach(void) {
    pthread_setspecific(exit_key, &exit_key);
    peak_add_thread();
    signal_stack_provide();
    if (SYSTEM_CALL(gettid) != system_process_id()) {
        dump_has_had_threads = true;
        fields_attach_thread();
    }
}

/* Kept in a block of the heap that has no live record. */
struct thread_start {
    void *(*function)(void *);
    void *argument;
    struct block_record *record;
    uint32_t label_set;
    bool returns_int; /* as a C11 thread does */
    bool has_guard_page;
};

static struct thread_start take_start(struct thread_start *kept) {
    struct thread_start start = *kept;
    if (guard_enter()) {
        thread_cache_give(size_class_of(sizeof start), kept, start.record);
        guard_leave();
    }
    return start;
}

static void *run_thread(void *kept) {
    is_program_thread = true;
    struct thread_start start = take_start(kept);
    if (!start.has_guard_page)
        stack_memory_disown();
    labels_current = start.label_set;
    if (start.returns_int)
        return (void *)(intptr_t)((thrd_start_t)(void *)start.function)(start.argument);
    return start.function(start.argument);
}

/* glibc adds none to a stack that the program provides. */
static bool gives_guard_page(const pthread_attr_t *attributes) {
    if (!attributes)
        return true;
    void *stack = NULL;
    size_t stack_bytes = 0, guard_bytes = 0;
    pthread_attr_getguardsize(attributes, &guard_bytes);
    pthread_attr_getstack(attributes, &stack, &stack_bytes); /* without one, its top is NULL */
    return guard_bytes > 0 && (!stack || (uintptr_t)stack + stack_bytes == 0);
}

/* A thread that never allocates needs its signal stack too. Returns -1 if it cannot try. */
static int create(pthread_t *thread, const pthread_attr_t *attributes, struct thread_start start) {
    struct new_block block = {0};
    if (guard_enter()) {
        block = heap_take(sizeof start, HEAP_ALIGNMENT);
        guard_leave();
    }
    if (!block.memory)
        return -1;
    start.record = block.record;
    start.label_set = labels_current;
    start.has_guard_page = gives_guard_page(attributes);
    *(struct thread_start *)block.memory = start;
    program_thread_count++;
    int error = libc.pthread_create(thread, attributes, run_thread, block.memory);
    if (error) {
        take_start(block.memory);
        count_thread_out();
    }
    return error;
}

INTERPOSE int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                             void *(*function)(void *), void *argument) {
    int error = create(thread, attributes, (struct thread_start){function, .argument = argument});
    return error < 0 ? libc.pthread_create(thread, attributes, function, argument) : error;
}

INTERPOSE int thrd_create(thrd_t *thread, thrd_start_t function, void *argument) {
    int error = create(
        thread, NULL,
        (struct thread_start){(void *(*)(void *))(void *)function, argument, .returns_int = true});
    if (error < 0)
        return libc.thrd_create(thread, function, argument);
    return error == 0 ? thrd_success : error == ENOMEM ? thrd_nomem : thrd_error;
}
