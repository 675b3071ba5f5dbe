/* The questions go to llvm-symbolizer as lines of `"MODULE" 0xADDRESS`. Each answer is a pair of
 * lines per function (its name, and FILE:LINE:COLUMN), then an empty line. Both are kept in memory
 * files, so neither side can block the other. */
#include "dump/symbolizer.h"

#include "base/helper_process.h"
#include "base/libc.h"
#include "base/messages.h"
#include "base/options.h"
#include "base/output.h"
#include "base/pages.h"
#include "base/system.h"
#include "unwind/frames.h"

#include <sys/time.h>

enum { TIME_LIMIT_SECONDS = 120 };

struct lookup {
    struct symbols *symbols;
    const char *program;
    uint32_t module_count;
    int questions_fd;
    int answers_fd;
    int error;
    int *module_fds; /* by id: one of the next two, or a descriptor to name in place of the path */
};
enum { NOT_ASKED = 0, BY_PATH = -1 };

static const char *choose_program(void) {
    if (*options.external_symbolizer_path)
        return options.external_symbolizer_path;
    const char *matching = MEMPROF_LLVM_BIN "/llvm-symbolizer";
    return SYSTEM_CALL(faccessat, AT_FDCWD, matching, X_OK) == 0 ? matching
                                                                 : "/usr/bin/llvm-symbolizer";
}

/* A question is one line, without escapes, of which older symbolizers read 1024 bytes. A name may
 * be taken for ARCHIVE(MEMBER) or FILE:PROCESSOR. */
static bool fits_in_question(const char *path) {
    return path[0] == '/' && glibc.strlen(path) < 900 && !glibc.strpbrk(path, "\"\r\n") &&
           !glibc.strpbrk(glibc.strrchr(path, '/'), "):");
}

/* The file may have been replaced since it was loaded, and would then give wrong names. */
static bool is_same_build(const struct module *module, int fd) {
    uint8_t build_id[MODULE_MAX_BUILD_ID_BYTES];
    return SYSTEM_CALL(pread64, fd, build_id, module->build_id_bytes,
                       module->build_id_file_offset) == module->build_id_bytes &&
           !glibc.memcmp(build_id, module->build_id, module->build_id_bytes);
}

static int open_module(const struct module *module) {
    /* The vDSO has a name, and no file. */
    int fd = glibc.strchr(module->path, '/') ? system_open(module->path, O_RDONLY | O_NONBLOCK, 0)
                                             : -ENOENT;
    if (fd < 0)
        return NOT_ASKED;
    long result = NOT_ASKED;
    if (is_same_build(module, fd))
        result = fits_in_question(module->path)
                     ? BY_PATH
                     : SYSTEM_CALL(fcntl, fd, F_DUPFD, STDERR_FILENO + 1);
    system_close(fd);
    return result < BY_PATH ? NOT_ASKED : (int)result;
}

static int write_questions(const struct lookup *lookup) {
    for (uint32_t id = 1; id <= lookup->module_count; id++)
        lookup->module_fds[id] = open_module(modules_get(id));
    char buffer[16 * KIB];
    struct output output = output_to_fd(lookup->questions_fd, buffer, sizeof buffer);
    for (uint32_t id = 1; id <= lookup->symbols->frame_count; id++) {
        struct frame frame = frames_get(id);
        int fd = lookup->module_fds[frame.module_id];
        if (fd == BY_PATH)
            output_format(&output, "\"%s\" 0x%zx\n", modules_get(frame.module_id)->path,
                          frame.address);
        else if (fd != NOT_ASKED)
            output_format(&output, "/proc/self/fd/%d 0x%zx\n", fd, frame.address);
    }
    return output_flush(&output);
}

static void become_symbolizer(void *argument) {
    struct lookup *lookup = argument;
    SYSTEM_CALL(lseek, lookup->questions_fd, 0, SEEK_SET);
    SYSTEM_CALL(dup3, lookup->questions_fd, STDIN_FILENO);
    SYSTEM_CALL(dup3, lookup->answers_fd, STDOUT_FILENO);
    system_close(STDERR_FILENO);
    SYSTEM_CALL(openat, AT_FDCWD, "/dev/null", O_WRONLY);

    /* The timer outlives exec, so a symbolizer that hangs does not hang the program. */
    const uint64_t default_action[4] = {0};
    SYSTEM_CALL(rt_sigaction, SIGALRM, default_action, NULL, sizeof(signal_mask));
    system_set_signal_mask(~signal_bit(SIGALRM));
    struct itimerval limit = {.it_value.tv_sec = TIME_LIMIT_SECONDS};
    SYSTEM_CALL(setitimer, ITIMER_REAL, &limit);

    /* An empty environment keeps out LD_PRELOAD, and lookups over the network. */
    const char *arguments[] = {lookup->program,
                               options.symbolize_inline_frames ? "--inlines" : "--no-inlines",
                               options.demangle ? "--demangle" : "--no-demangle", NULL};
    const char *environment[] = {NULL};
    lookup->error = (int)-SYSTEM_CALL(execve, lookup->program, arguments, environment);
}

/* A descriptor above the standard three, even if the program has closed those. */
static int open_memory_file(void) {
    int fd = (int)SYSTEM_CALL(memfd_create, "memprof", MFD_CLOEXEC);
    return fd < 0 ? fd : (int)SYSTEM_CALL(fcntl, fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

static int run_symbolizer(struct lookup *lookup) {
    lookup->questions_fd = open_memory_file();
    lookup->answers_fd = open_memory_file();
    if (lookup->questions_fd < 0 || lookup->answers_fd < 0)
        return lookup->questions_fd < 0 ? -lookup->questions_fd : -lookup->answers_fd;
    int error = write_questions(lookup);
    if (error)
        return error;
    int child = helper_process_spawn(become_symbolizer, lookup);
    if (child < 0)
        return -child;
    /* Whether it succeeded shows in its answers; a program may be ignoring SIGCHLD. */
    helper_process_wait(child);
    if (lookup->error)
        return lookup->error;
    SYSTEM_CALL(lseek, lookup->answers_fd, 0, SEEK_SET);
    return file_text_read_fd(&lookup->symbols->text, lookup->answers_fd, SIZE_MAX);
}

static void ask_in_helper(void *argument) {
    struct lookup *lookup = argument;
    lookup->error = run_symbolizer(lookup);
}

/* Whether the text from `start` to `end` ends in :LINE:COLUMN. */
static bool is_whole_location(const char *start, const char *end) {
    for (int part = 0; part < 2; part++) {
        const char *last = end;
        while (end > start && end[-1] >= '0' && end[-1] <= '9')
            end--;
        if (end == last || end == start || *--end != ':')
            return false;
    }
    return true;
}

/* Like file_text_next_line, but the name of a source file may have newlines in it. */
static bool take_location(char **cursor) {
    for (char *end = *cursor; (end = glibc.strchr(end, '\n')); end++) {
        if (is_whole_location(*cursor, end)) {
            *end = '\0';
            *cursor = end + 1;
            return true;
        }
    }
    return false;
}

/* Returns false unless there is one whole answer for each question. */
static bool index_answers(const struct lookup *lookup) {
    struct symbols *symbols = lookup->symbols;
    char *cursor = symbols->text.text;
    for (uint32_t id = 1; id <= symbols->frame_count; id++) {
        if (lookup->module_fds[frames_get(id).module_id] == NOT_ASKED)
            continue;
        symbols->answers[id] = cursor;
        const char *function;
        while ((function = file_text_next_line(&cursor)) && *function)
            if (!take_location(&cursor))
                return false;
        if (!function || function == symbols->answers[id])
            return false;
    }
    return !*cursor;
}

static size_t answers_bytes(const struct symbols *symbols) {
    return ((size_t)symbols->frame_count + 1) * sizeof *symbols->answers;
}

void symbols_look_up(struct symbols *symbols) {
    *symbols = (struct symbols){.frame_count = frames_count()};
    if (!options.symbolize || symbols->frame_count == 0)
        return;
    symbols->answers = pages_map(answers_bytes(symbols));
    struct lookup lookup = {
        .symbols = symbols, .program = choose_program(), .module_count = modules_count()};
    size_t fds_bytes = (lookup.module_count + 1) * sizeof *lookup.module_fds;
    lookup.module_fds = pages_map(fds_bytes);
    int error =
        symbols->answers && lookup.module_fds ? helper_process_run(ask_in_helper, &lookup) : ENOMEM;
    if (!error)
        error = lookup.error;
    if (error || !index_answers(&lookup)) {
        message("stacks show module+offset, because %s failed: %s; set external_symbolizer_path "
                "to an llvm-symbolizer",
                lookup.program, error ? error_text(error) : "its answers are incomplete");
        symbols_release(symbols);
    }
    pages_unmap(lookup.module_fds, fds_bytes);
}

void symbols_release(struct symbols *symbols) {
    pages_unmap((void *)symbols->answers, answers_bytes(symbols));
    symbols->answers = NULL;
    file_text_release(&symbols->text);
}

const char *symbols_of_frame(const struct symbols *symbols, uint32_t frame_id) {
    return symbols->answers ? symbols->answers[frame_id] : NULL;
}

static const char *take_line(const char **cursor) {
    const char *line = *cursor;
    *cursor += glibc.strlen(line) + 1;
    return glibc.strncmp(line, "??", 2) ? line : NULL;
}

bool symbols_next(const char **cursor, struct symbol *symbol) {
    if (!*cursor || !**cursor)
        return false;
    symbol->function = take_line(cursor);
    symbol->location = take_line(cursor);
    return true;
}
