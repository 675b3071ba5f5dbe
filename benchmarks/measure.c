/* measure RESULT_FILE PROGRAM ARGUMENT...
 * Runs the program, and appends its CPU seconds, peak resident KiB and elapsed seconds to the file.
 */
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double seconds(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static double now_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

int main(int argument_count, char **arguments) {
    if (argument_count < 3) {
        fputs("usage: measure RESULT_FILE PROGRAM ARGUMENT...\n", stderr);
        return 2;
    }
    double start = now_seconds();
    pid_t child = fork();
    if (child == 0) {
        execvp(arguments[2], arguments + 2);
        perror(arguments[2]);
        _exit(127);
    }
    int status;
    struct rusage usage;
    FILE *result =
        child > 0 && wait4(child, &status, 0, &usage) > 0 ? fopen(arguments[1], "a") : NULL;
    if (!result) {
        perror("measure");
        return 2;
    }
    fprintf(result, "%.6f %ld %.6f\n", seconds(usage.ru_utime) + seconds(usage.ru_stime),
            usage.ru_maxrss, now_seconds() - start);
    return fclose(result) != 0 || status != 0;
}
