#include "driver/compiler_cache.h"

#include "base/installation.h"
#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

bool compiler_cache_is_caller(void) {
    char *link = format_text("/proc/%d/exe", getppid());
    char *program = realpath(link, NULL);
    bool is_cache = program && strstr(base_name(program), "cache");
    free(program);
    free(link);
    return is_cache;
}

/* The line marker is for a cache that remembers the files, and the sums for one that does not. */
static void name_input(FILE *output, const char *path) {
    FILE *input = fopen(path, "re");
    if (!input)
        fail("cannot read %s: %s", path, strerror(errno));
    unsigned long first_sum = 0, second_sum = 1;
    unsigned char bytes[1 << 16];
    while (!feof(input) && !ferror(input)) {
        size_t count = fread(bytes, 1, sizeof bytes, input);
        first_sum = crc32_z(first_sum, bytes, count);
        second_sum = adler32_z(second_sum, bytes, count);
    }
    if (ferror(input))
        fail("cannot read %s: %s", path, strerror(errno));
    fclose(input);
    fputs("\n# 1 ", output);
    text_write_quoted(output, path);
    fprintf(output, "\n/* memprof %08lx%08lx */\n", first_sum, second_sum);
}

void compiler_cache_name_inputs(const struct request *request) {
    bool has_file = request->output && strcmp(request->output, "-") != 0;
    FILE *output = has_file ? fopen(request->output, "ae") : stdout;
    if (output) {
        char *plugin = installed_file("memprof-plugin.so");
        name_input(output, plugin);
        free(plugin);
    }
    if (output && request_plan(request))
        name_input(output, request_plan(request));
    if (!output || ferror(output) || fclose(output) != 0)
        fail("cannot add to the preprocessed source: %s", strerror(errno));
}
