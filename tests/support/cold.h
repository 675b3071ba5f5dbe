/* For tests that need cold blocks: ones that are rarely touched and held for a tenth of the run. */
#ifndef MEMPROF_TESTS_COLD_H
#define MEMPROF_TESTS_COLD_H

#include "test.h"

#include <fcntl.h>
#include <time.h>

/* When the kernel started this process, rounded down, on CLOCK_BOOTTIME. It allocates nothing. */
static inline int64_t process_start_ns(void) {
    enum { START_COLUMN = 22 };
    char status[1024] = "";
    int file = open("/proc/self/stat", O_RDONLY);
    REQUIRE(read(file, status, sizeof status - 1) > 0 && close(file) == 0);
    const char *cursor = strrchr(status, ')'); /* the end of column 2 */
    for (int column = 2; column < START_COLUMN; column++)
        cursor = strchr(cursor + 1, ' ');
    int64_t ticks = strtoll(cursor, NULL, 10);
    REQUIRE(ticks > 0);
    return ticks * (1000000000 / sysconf(_SC_CLK_TCK));
}

/* Returns once every block that is live now has been held for at least half of the run. No fixed
 * delay can promise that, because a busy machine may take any time to get here. */
static inline void hold_for_half_the_run(void) {
    struct timespec now;
    REQUIRE(clock_gettime(CLOCK_BOOTTIME, &now) == 0);
    int64_t due_ns = 2 * (now.tv_sec * 1000000000 + now.tv_nsec) - process_start_ns();
    struct timespec due = {due_ns / 1000000000, due_ns % 1000000000};
    REQUIRE(clock_nanosleep(CLOCK_BOOTTIME, TIMER_ABSTIME, &due, NULL) == 0);
}

#endif
