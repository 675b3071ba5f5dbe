/* The subcommands. Each gets its own name as argument 0, and returns the exit status. */
#ifndef MEMPROF_TOOLS_COMMANDS_H
#define MEMPROF_TOOLS_COMMANDS_H

struct command {
    const char *name;
    const char *summary;
    const char *help;
    int (*run)(int argument_count, char **arguments);
};

extern const struct command env_command;

#endif
