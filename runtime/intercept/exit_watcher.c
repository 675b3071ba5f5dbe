#include "intercept/exit_watcher.h"

#include "base/dynamic_section.h"
#include "base/helper_process.h"
#include "base/libc.h"
#include "base/messages.h"
#include "base/options.h"
#include "base/pages.h"
#include "base/system.h"
#include "dump/dump.h"
#include "dump/reach.h"
#include "intercept/startup.h"
#include "stack/modules.h"

#include <exit_calls.h>
#include <memprof/run_directory.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/prctl.h>

#define PIECE_BYTES (64 * KIB)
#define STACK_BYTES (64 * KIB)

static void (*visit_all_locks)(lock_visitor *visit); /* NULL if no watcher is wanted */
static _Atomic pid_t watcher;

/* From the file, so that the code does not become resident. */
static void look_through(int fd, size_t offset, size_t end, uint8_t *piece,
                         struct exit_signs *signs) {
    for (; offset < end; offset += PIECE_BYTES - ARCH_EXIT_CALL_BYTES) {
        long read_bytes =
            SYSTEM_CALL(pread64, fd, piece, min_u64(end - offset, PIECE_BYTES), offset);
        if (read_bytes > 0)
            arch_look_for_exit(piece, (size_t)read_bytes, signs);
    }
}

static bool program_may_exit_by_itself(void) {
    const struct module *program = modules_get(1);
    int fd = system_open(program->path, O_RDONLY, 0);
    uint8_t *piece = pages_map(PIECE_BYTES);
    struct exit_signs signs = {0};
    const ElfW(Phdr) *headers = (const ElfW(Phdr) *)getauxval(AT_PHDR);
    for (size_t index = 0; fd >= 0 && piece && index < getauxval(AT_PHNUM); index++) {
        const ElfW(Phdr) *header = &headers[index];
        if (header->p_type != PT_LOAD || !(header->p_flags & PF_X))
            continue;
        /* What lies before and after the runtime's own code. */
        uintptr_t start = program->bias + header->p_vaddr, end = start + header->p_filesz;
        uintptr_t to_offset = header->p_offset - start;
        uintptr_t own_start = min_u64(max_u64((uintptr_t)runtime_code_start, start), end);
        uintptr_t own_end = min_u64(max_u64((uintptr_t)runtime_code_end, start), end);
        look_through(fd, start + to_offset, own_start + to_offset, piece, &signs);
        look_through(fd, own_end + to_offset, end + to_offset, piece, &signs);
    }
    pages_unmap(piece, PIECE_BYTES);
    system_close(fd);
    return signs.has_system_call && signs.has_exit_number;
}

/* A tracer waits for hidden children too, and would wait for the watcher for ever. */
static bool is_program_a_tracer(void) {
    struct dynamic_section section =
        dynamic_section_read(_r_debug.r_map->l_addr, _r_debug.r_map->l_ld);
    const struct relocations tables[] = {section.calls, section.data};
    for (const struct relocations *table = tables; table < tables + COUNT_OF(tables); table++)
        for (size_t index = 0; index < table->count; index++)
            if (dynamic_section_is_for(&section, &table->first[index], "ptrace"))
                return true;
    return false;
}

static void break_lock(struct lock *lock) {
    lock_release(lock);
}

/* It shares a thread's thread-local variables, so it calls nothing in libc while that one lives. */
static int watch(void *process_fd) {
    /* Whoever is at the other end of a pipe must see the program close it. */
    struct pollfd ended = {.events = POLLIN};
    SYSTEM_CALL(dup3, process_fd, ended.fd);
    if (SYSTEM_CALL(close_range, 1, ~0u) < 0)
        return 0;
    SYSTEM_CALL(prctl, PR_SET_NAME, MEMPROF_WATCHER_NAME);
    while (SYSTEM_CALL(ppoll, &ended, 1) == -EINTR) {
    }
    if (ended.revents && watcher == system_process_id()) {
        SYSTEM_CALL(prctl, PR_SET_NAME, MEMPROF_WRITER_NAME);
        visit_all_locks(break_lock); /* their holders are gone */
        dump_for_ended_process();
    }
    return 0;
}

void exit_watcher_restart(void) {
    watcher = 0;
    /* When the first process of a pid namespace ends, the kernel kills all others. */
    if (!visit_all_locks || system_process_id() == 1)
        return;
    char *stack = pages_map(STACK_BYTES);
    long process_fd = stack ? SYSTEM_CALL(pidfd_open, system_process_id()) : -ENOMEM;
    int error = process_fd < 0 ? (int)-process_fd : 0;
    if (!error) {
        int saved_errno = errno;
        signal_mask mask = system_block_signals();
        /* With no exit signal, it is hidden from the program's wait calls. */
        if (glibc.clone(watch, stack + STACK_BYTES, CLONE_VM | CLONE_PARENT_SETTID,
                        (void *)process_fd, &watcher) < 0)
            error = errno;
        system_set_signal_mask(mask);
        errno = saved_errno;
        system_close((int)process_fd);
    }
    if (error) {
        pages_unmap(stack, STACK_BYTES);
        message("cannot watch for an exit by a raw system call: %s", error_text(error));
    }
}

void exit_watcher_start(void (*visit_locks)(lock_visitor *visit)) {
    if (options.watch_exit == CHOICE_UNSET
            ? reach_is_under_memprof_run() && program_may_exit_by_itself() && !is_program_a_tracer()
            : options.watch_exit == CHOICE_YES) {
        visit_all_locks = visit_locks;
        exit_watcher_restart();
    }
}

/* A process that has given up its privileges cannot kill it. It then ends unused. */
void exit_watcher_stop(void) {
    pid_t stopped = atomic_exchange(&watcher, 0);
    if (stopped && SYSTEM_CALL(kill, stopped, SIGKILL) == 0)
        helper_process_wait(stopped);
}
