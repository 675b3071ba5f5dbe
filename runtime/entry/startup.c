#include "entry/startup.h"

#include "alloc/new.h"
#include "alloc/other_routes.h"
#include "base/environment.h"
#include "base/messages.h"
#include "base/next_allocator.h"
#include "base/options.h"
#include "base/system.h"
#include "dump/destination.h"
#include "dump/dump.h"
#include "dump/reach.h"
#include "process/exit.h"
#include "process/exit_watcher.h"
#include "process/failures.h"
#include "process/fork.h"
#include "process/guard.h"
#include "process/host.h"
#include "process/interpose.h"
#include "process/process.h"
#include "process/signals.h"
#include "process/threads.h"
#include "process/timer_thread.h"
#include "record/recorder.h"
#include "unwind/frames.h"
#include "unwind/stack_memory.h"

#include <memprof/memprof.h>

/* Compiled code, or the program, may define these. */
extern const char __memprof_profile_filename[] __attribute__((weak));
extern const char __memprof_default_options_str[] __attribute__((weak));

bool startup_has_begun;
bool startup_stands_down;
bool program_has_own_malloc;

INTERPOSE const char *__memprof_default_options(void) {
    return __memprof_default_options_str ? __memprof_default_options_str : "";
}

bool is_runtime_code(const void *address) {
    return (uintptr_t)address >= (uintptr_t)runtime_code_start &&
           (uintptr_t)address < (uintptr_t)runtime_code_end;
}

static void begin(void) {
    libc_resolve();
    next_allocator_resolve();
    messages_start();
    startup_stands_down = !host_start();
    if (startup_stands_down)
        return;
    clock_start();
    stack_memory_start();
    frames_start(
        (struct address_range){(uintptr_t)runtime_code_start, (uintptr_t)runtime_code_end});
    if (!mib_cache_set_size(&recorder_cache, 1)) {
        message("cannot start: out of memory");
        system_exit(1);
    }
    threads_start();
    dump_start_run();
}

/* Whatever allocates meanwhile, such as a failing dlsym, gets a block from the next allocator. */
void startup_begin(void) {
    if (!libc_is_bound()) {
        libc_resolve_early();
        return;
    }
    unsigned char state = atomic_exchange(&guard.state, GUARD_INSIDE);
    startup_has_begun = true;
    begin();
    guard.state = state;
}

static void read_options(char **environment) {
    options.external_symbolizer_path = environment_copy(environment, "MEMPROF_SYMBOLIZER_PATH");
    options_parse(__memprof_default_options(), "__memprof_default_options");
    options_parse(environment_copy(environment, "MEMPROF_OPTIONS"), "MEMPROF_OPTIONS");
    if (options.help)
        options_print_help();
}

void startup_complete(int argument_count, char **arguments, char **environment) {
    startup_ensure();
    reach_start(environment);
    if (!startup_stands_down)
        other_routes_start();
    new_start();
    if (startup_stands_down)
        return;
    read_options(environment);
    if (options.sample_interval)
        recorder_start_sampling((uint64_t)options.sample_interval, (uint64_t)options.sample_seed);
    if (!mib_cache_set_size(&recorder_cache, (uint32_t)options.mem_info_cache_entries))
        message("no memory for mem_info_cache_entries=%ld; using 1",
                options.mem_info_cache_entries);
    destination_start(__memprof_profile_filename ? __memprof_profile_filename : "",
                      argument_count > 0 ? arguments[0] : "", environment);
    manners_start();
    host_warn_of_gaps();
    fork_start();
    exit_start();
    signals_start();
    exit_watcher_start(process_visit_locks);
    if (guard_enter()) {
        timer_thread_start();
        guard_leave();
    }
}
