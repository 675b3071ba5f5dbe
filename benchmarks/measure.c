/* measure RESULT_FILE PROGRAM ARGUMENT...
 * Runs the program, and appends its CPU seconds and peak resident KiB to the file. */
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static double seconds(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

int main(int argument_count, char **arguments) {
    if (argument_count < 3) {
        fputs("usage: measure RESULT_FILE PROGRAM ARGUMENT...\n", stderr);
        return 2;
    }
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
    fprintf(result, "%.6f %ld\n", seconds(usage.ru_utime) + seconds(usage.ru_stime),
            usage.ru_maxrss);
    return fclose(result) != 0 || status != 0;
}
