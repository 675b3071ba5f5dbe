/* Sums and clears a large block's counters, in a time that goes by the pages of counters that were
 * touched, and not by the block's size. */
#ifndef MEMPROF_COUNTERS_SURVEY_H
#define MEMPROF_COUNTERS_SURVEY_H

#include "base/compiler.h"

enum { SURVEY_MOST_RUNS = 16 };

struct counter_run {
    uint64_t *first;
    uint64_t *end;
};

struct counter_runs {
    struct counter_run items[SURVEY_MOST_RUNS];
    size_t count; /* may be more than were kept */
};

/* The sum of the counters, and where those lie that are set. */
struct survey {
    uint64_t accesses;
    struct counter_run all;
    struct counter_runs set;
    size_t set_count;
    size_t read_count;
    bool skips_absent_pages;
};

/* Both run inside the guard. */
void survey_take(struct survey *survey, uintptr_t block, size_t size_bytes);
void survey_clear_counters(const struct survey *survey);

/* A survey goes by this thread's page faults, so it must be told of any that it cannot see. The
 * first is for the child of a fork, and of a vfork as it ends; the second for any other sharing of
 * memory. */
void survey_forget(void);
void survey_note_shared_memory(void);

#endif
