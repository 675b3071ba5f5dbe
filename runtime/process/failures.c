#include "process/failures.h"

#include "base/libc.h"
#include "base/messages.h"
#include "base/options.h"
#include "base/output.h"
#include "base/system.h"
#include "process/process.h"

#define STOCKS_SIZE_LIMIT_BYTES ((size_t)1 << 40)

__attribute__((weak)) EXPORTED void __sanitizer_report_error_summary(const char *summary);

void (*failures_death_callback)(void);

static size_t size_limit_bytes(void) {
    return options.max_allocation_size_mb ? (size_t)options.max_allocation_size_mb * MIB
                                          : STOCKS_SIZE_LIMIT_BYTES;
}

/* In stock's words, for the scripts that look for them. */
PRINTF_LIKE(1) static void report(const char *format, ...) {
    char buffer[256];
    struct output output = output_to_fd(STDERR_FILENO, buffer, sizeof buffer);
    va_list arguments;
    va_start(arguments, format);
    if (messages_stream_is_usable(STDERR_FILENO))
        output_format_list(&output, format, arguments);
    va_end(arguments);
    output_flush(&output);
}

static _Noreturn void die(const char *summary) {
    char line[128];
    struct output output = output_to_string(line, sizeof line);
    output_format(&output, "SUMMARY: MemProfiler: %s", summary);
    if (options.print_summary && __sanitizer_report_error_summary)
        __sanitizer_report_error_summary(line);
    else if (options.print_summary)
        report("%s\n", line);
    if (failures_death_callback)
        failures_death_callback();
    system_block_signals();
    process_dump_and_hold();
    if (options.abort_on_error) {
        glibc.sigaction(SIGABRT, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
        libc.abort();
    }
    system_exit((int)options.exitcode);
}

void failures_on_failed_allocation(size_t size_bytes, bool can_return_null) {
    if (options.allocator_may_return_null == CHOICE_UNSET)
        return;
    pid_t process = system_process_id();
    if (options.allocator_may_return_null == CHOICE_YES && can_return_null) {
        report("==%d==WARNING: MemProfiler failed to allocate 0x%zx bytes\n", process, size_bytes);
    } else if (options.allocator_may_return_null == CHOICE_NO && size_bytes > size_limit_bytes()) {
        report("==%d==ERROR: MemProfiler: requested allocation size 0x%zx exceeds maximum "
               "supported size of 0x%zx\n",
               process, size_bytes, size_limit_bytes());
        die("allocation-size-too-big");
    } else {
        report("==%d==ERROR: MemProfiler: out of memory for 0x%zx bytes\n", process, size_bytes);
        die("out-of-memory");
    }
}

void failures_on_bad_alignment(size_t alignment) {
    if (options.allocator_may_return_null != CHOICE_NO)
        return;
    report("==%d==ERROR: MemProfiler: invalid allocation alignment: %zu\n", system_process_id(),
           alignment);
    die("invalid-allocation-alignment");
}

static enum choice choice_for(int number) {
    const struct {
        int number;
        enum choice choice;
    } choices[] = {{SIGSEGV, options.handle_segv},  {SIGBUS, options.handle_sigbus},
                   {SIGFPE, options.handle_sigfpe}, {SIGABRT, options.handle_abort},
                   {SIGILL, options.handle_sigill}, {SIGTRAP, options.handle_sigtrap}};
    for (size_t index = 0; index < COUNT_OF(choices); index++)
        if (choices[index].number == number)
            return choices[index].choice;
    return CHOICE_UNSET;
}

void failures_on_fatal_signal(int number) {
    if (choice_for(number) != CHOICE_YES)
        return;
    report("MemProfiler:DEADLYSIGNAL\n");
    die(sigabbrev_np(number));
}

bool failures_want_dump(int number) {
    return choice_for(number) != CHOICE_NO;
}
