#include "read/load.h"

#include "read/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

/* Of what cannot be mapped, and so is held in memory. */
#define MAX_STREAM_BYTES (1UL << 31)
#define MAX_STREAM_TEXT "2 GiB"

struct file {
    const char *name;
    void *bytes;
    size_t size_bytes;
    bool is_mapped;
    struct input input;
};

struct candidate {
    const struct file *file;
    const struct input_part *part;
    size_t position; /* on the command line */
    bool is_chosen;
};

/* For each run, by its interned id. */
struct run_choice {
    uint64_t latest_sequence;
    bool is_taken;
};

struct selection {
    VECTOR(struct candidate) candidates;
    struct interner run_ids;
    VECTOR(struct run_choice) runs;
    bool has_fields;
};

/* A stream may never end. One such as /dev/zero is refused by its first bytes, and any other at the
 * limit. */
static void read_stream(struct file *file, int fd) {
    size_t capacity_bytes = 0;
    for (ssize_t got = 1; got > 0; file->size_bytes += (size_t)got) {
        if (file->size_bytes > MAX_STREAM_BYTES)
            fail("cannot read %s: it is longer than the limit of " MAX_STREAM_TEXT
                 " for a pipe; save it to a file first",
                 file->name);
        if (file->size_bytes == capacity_bytes) {
            if (capacity_bytes > 0 && !input_has_known_magic(file->bytes, file->size_bytes))
                return;
            capacity_bytes = MIN(2 * capacity_bytes + 65536, MAX_STREAM_BYTES + 1);
            file->bytes = resize_array(file->bytes, capacity_bytes, 1);
        }
        got = read(fd, (char *)file->bytes + file->size_bytes, capacity_bytes - file->size_bytes);
        if (got < 0)
            fail("cannot read %s: %s", file->name, strerror(errno));
    }
}

static void require_sound(const struct file *file) {
    if (file->input.problem)
        fail("cannot read %s: %s", file->name, file->input.problem);
}

static void open_file(struct file *file) {
    int fd = open(file->name, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0)
        fail("cannot read %s: %s", file->name, strerror(errno));
    void *mapped = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
    file->is_mapped = mapped != MAP_FAILED;
    if (file->is_mapped) {
        file->bytes = mapped;
        file->size_bytes = (size_t)status.st_size;
    } else {
        read_stream(file, fd);
    }
    close(fd);
    input_scan(&file->input, file->bytes, file->size_bytes);
    require_sound(file);
}

static void close_file(struct file *file) {
    input_free(&file->input);
    if (file->is_mapped)
        munmap(file->bytes, file->size_bytes);
    else
        free(file->bytes);
}

static struct run_choice *choice_for(struct selection *selection, const struct run *run) {
    uint32_t id = intern(&selection->run_ids, &run->id, sizeof run->id);
    return id < selection->runs.count ? &selection->runs.items[id] : APPEND(selection->runs);
}

static void add_candidates(struct selection *selection, const struct file *file) {
    for (size_t index = 0; index < file->input.parts.count; index++) {
        const struct input_part *part = &file->input.parts.items[index];
        PUSH(selection->candidates, {file, part, selection->candidates.count, false});
        for (size_t run = 0; run < part->runs.count; run++) {
            struct run_choice *choice = choice_for(selection, &part->runs.items[run]);
            selection->has_fields |= (part->runs.items[run].flags & RUN_COUNTS_FIELDS) != 0;
            if (part->runs.items[run].sequence > choice->latest_sequence)
                choice->latest_sequence = part->runs.items[run].sequence;
        }
    }
}

/* A merged file cannot be taken apart, so all of its runs are needed or none is. */
static void decide(struct selection *selection, struct candidate *candidate) {
    const run_list *runs = &candidate->part->runs;
    size_t needed_count = 0;
    for (size_t index = 0; index < runs->count; index++) {
        struct run_choice *choice = choice_for(selection, &runs->items[index]);
        if (!choice->is_taken && runs->items[index].sequence == choice->latest_sequence) {
            choice->is_taken = true;
            needed_count++;
        }
    }
    if (needed_count > 0 && needed_count < runs->count)
        fail("cannot add %s: some of its runs are also in another of the files, and a merged "
             "profile cannot be taken apart; merge the raw files instead",
             candidate->file->name);
    candidate->is_chosen = needed_count > 0;
}

static int compare_positions(const void *first, const void *second, void *unused) {
    (void)unused;
    return COMPARE(((const struct candidate *)first)->position,
                   ((const struct candidate *)second)->position);
}

static int compare_most_runs_first(const void *first, const void *second, void *unused) {
    const struct candidate *a = first, *b = second;
    int order = COMPARE(b->part->runs.count, a->part->runs.count);
    return order ? order : compare_positions(first, second, unused);
}

static void choose(struct selection *selection) {
    struct candidate *candidates = selection->candidates.items;
    size_t count = selection->candidates.count;
    sort_array(candidates, count, sizeof *candidates, compare_most_runs_first, NULL);
    for (size_t index = 0; index < count; index++)
        decide(selection, &candidates[index]);
    sort_array(candidates, count, sizeof *candidates, compare_positions, NULL);
}

void profile_load(struct profile *profile, const char *const *names, size_t file_count,
                  const struct search_paths *paths) {
    struct file *files = zeroed_array(file_count, sizeof *files);
    struct selection selection = {0};
    for (size_t index = 0; index < file_count; index++) {
        files[index].name = names[index];
        open_file(&files[index]);
        add_candidates(&selection, &files[index]);
    }
    choose(&selection);

    profile_init(profile);
    struct symbolizer *symbolizer = symbolizer_open(profile, paths, selection.has_fields);
    for (size_t index = 0; index < selection.candidates.count; index++) {
        const struct candidate *candidate = &selection.candidates.items[index];
        if (candidate->is_chosen)
            input_read_part(candidate->part, profile, symbolizer);
        require_sound(candidate->file);
    }
    symbolizer_close(symbolizer);
    progress_clear();

    for (size_t index = 0; index < file_count; index++)
        close_file(&files[index]);
    free(files);
    free(selection.candidates.items);
    free(selection.runs.items);
    interner_free(&selection.run_ids);
}
