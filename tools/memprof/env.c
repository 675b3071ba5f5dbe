/* memprof env: shell code that makes plain `clang` the profiling driver. */
#include "base/fail.h"
#include "base/installation.h"
#include "memprof/commands.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_quoted(const char *text) {
    putchar('\'');
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\''", stdout);
        else
            putchar(*text);
    }
    putchar('\'');
}

static int run_env(struct settings *settings) {
    if (settings->operands.count > 0)
        fail("env takes no arguments, but was given '%s'", settings->operands.items[0]);
    char *shims = installed_file("bin");
    if (strchr(shims, ':'))
        fail("%s cannot go on PATH, because it has a colon; move memprof, or use memprof-clang",
             shims);
    char *programs = installed_program_directory();
    fputs("export PATH=", stdout);
    print_quoted(shims);
    putchar(':');
    print_quoted(programs);
    puts("\"${PATH:+:$PATH}\"");
    free(programs);
    free(shims);
    return EXIT_SUCCESS;
}

const struct command env_command = {
    .name = "env",
    .summary = "make plain clang and clang++ take memprof's flags",
    .usage = "",
    .description = "Prints shell code that puts memprof's drivers on PATH as clang and clang++.\n",
    .example = "  eval \"$(memprof env)\"\n"
               "  clang -fmemprof-runtime -O2 app.c -o app\n",
    .run = run_env,
};
