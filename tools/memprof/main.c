/* The memprof command: picks a subcommand. */
#include "base/memory.h"
#include "base/words.h"
#include "memprof/commands.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct command *const commands[] = {&env_command};

static void print_usage(FILE *stream) {
    fputs("Usage: memprof COMMAND [ARGUMENT...]\n\nCommands:\n", stream);
    for (size_t index = 0; index < COUNT_OF(commands); index++)
        fprintf(stream, "  %-8s%s\n", commands[index]->name, commands[index]->summary);
    fputs("\n'memprof COMMAND --help' describes one, with an example.\n", stream);
}

static int run(int argument_count, char **arguments) {
    if (IS_ONE_OF(arguments[0], "--help", "-h", "help")) {
        print_usage(stdout);
        return EXIT_SUCCESS;
    }
    if (!strcmp(arguments[0], "--version")) {
        puts("memprof " MEMPROF_VERSION);
        return EXIT_SUCCESS;
    }
    for (size_t index = 0; index < COUNT_OF(commands); index++) {
        if (strcmp(arguments[0], commands[index]->name) != 0)
            continue;
        if (argument_count < 2 || !IS_ONE_OF(arguments[1], "--help", "-h"))
            return commands[index]->run(argument_count, arguments);
        fputs(commands[index]->help, stdout);
        return EXIT_SUCCESS;
    }
    fail("unknown command '%s'; 'memprof --help' lists them", arguments[0]);
}

int main(int argument_count, char **arguments) {
    if (argument_count < 2) {
        print_usage(stderr);
        return EXIT_FAILURE;
    }
    int status = run(argument_count - 1, arguments + 1);
    if (fflush(stdout) != 0 || ferror(stdout))
        fail("cannot write to stdout: %s", strerror(errno));
    return status;
}
