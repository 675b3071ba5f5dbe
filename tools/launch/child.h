/* Runs a program as if the shell had: with our input, output, signals and status. */
#ifndef MEMPROF_TOOLS_CHILD_H
#define MEMPROF_TOOLS_CHILD_H

struct ending {
    int start_error; /* why the program could not be started, or 0 */
    int wait_status;
};

/* Afterwards this process's stdin and stdout are /dev/null. */
struct ending child_run(const char *const *arguments);

/* The status as a shell would give it. */
int child_exit_status(struct ending ending);

/* If a signal ended the program, ends this process with the same. */
void child_repeat_signal(struct ending ending);

#endif
