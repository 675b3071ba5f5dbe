/* What surrounds every way to exec. */
#ifndef MEMPROF_PROCESS_EXEC_H
#define MEMPROF_PROCESS_EXEC_H

/* `program` is for a message, and may be empty. */
void exec_prepare(const char *program);

/* The call has failed. Returns its result, and keeps errno. */
int exec_go_on(int result);

#endif
