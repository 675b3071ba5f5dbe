/* Messages for the user, on stderr with the prefix "memprof: ". */
#ifndef MEMPROF_TOOLS_FAIL_H
#define MEMPROF_TOOLS_FAIL_H

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Exits with status 1. */
PRINTF_LIKE(1) _Noreturn void fail(const char *format, ...);

#endif
