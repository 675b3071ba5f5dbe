#include "base/fail.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { FIRST_PROGRESS_MS = 300, PROGRESS_STEP_MS = 100 };

int failure_status = EXIT_FAILURE;
static bool is_progress_shown;

static void say(const char *format, va_list arguments) {
    progress_clear();
    char *text;
    fputs("memprof: ", stderr);
    if (vasprintf(&text, format, arguments) >= 0) {
        text_write_printable(stderr, text); /* it may quote a file's contents */
        free(text);
    } else {
        fputs(format, stderr);
    }
    fputc('\n', stderr);
}

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    exit(failure_status);
}

void warn_user(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
}

void progress_show(const char *activity, uint64_t done, uint64_t total) {
    static int64_t due_ms;
    if (done % 1024 != 0)
        return;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    int64_t now_ms = now.tv_sec * 1000 + now.tv_nsec / 1000000;
    if (!due_ms)
        due_ms = isatty(STDERR_FILENO) ? now_ms + FIRST_PROGRESS_MS : INT64_MAX;
    if (now_ms < due_ms || total == 0)
        return;
    due_ms = now_ms + PROGRESS_STEP_MS;
    is_progress_shown = true;
    fprintf(stderr, "\rmemprof: %-24s %3d%%", activity,
            (int)(100.0 * (double)done / (double)total));
}

void progress_clear(void) {
    if (is_progress_shown)
        fprintf(stderr, "\r%38s\r", "");
    is_progress_shown = false;
}
