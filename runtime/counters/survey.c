#include "counters/survey.h"

#include "base/glibc.h"
#include "base/pages.h"
#include "base/system.h"
#include "counters/shadow.h"

#include <sys/resource.h>
#include <sys/single_threaded.h>

enum { STEP_COUNTERS = 128 };

/* A page comes into being only by a fault. So while a lone thread has had none, the kernel's last
 * answer about a range still holds. Asking for the number of faults is quicker, whatever the size
 * of the range, which pays for a buffer that is reused or that grows in small steps. */
static struct last_answer {
    struct counter_run range;
    struct counter_runs touched;
    long fault_count; /* from before the answer; 0 if that is not known */
} last;
static _Atomic bool is_memory_shared;

static bool is_alone(void) {
    return __libc_single_threaded && !LOAD_RELAXED(&is_memory_shared);
}

static size_t length_of(struct counter_run run) {
    return (size_t)(run.end - run.first);
}

static void add_run(struct counter_runs *runs, struct counter_run run) {
    if (runs->count > 0 && runs->count <= SURVEY_MOST_RUNS &&
        runs->items[runs->count - 1].end == run.first)
        runs->items[runs->count - 1].end = run.end;
    else if (runs->count++ < SURVEY_MOST_RUNS)
        runs->items[runs->count - 1] = run;
}

static void read_run(struct survey *survey, struct counter_run run) {
    survey->read_count += length_of(run);
    for (size_t part; run.first < run.end; run.first += part) {
        part = min_u64(length_of(run), STEP_COUNTERS);
        uint64_t accesses = shadow_sum_slow(run.first, part);
        if (accesses) {
            survey->accesses += accesses;
            survey->set_count += part;
            add_run(&survey->set, (struct counter_run){run.first, run.first + part});
        }
    }
}

static void read_touched(const void *start, size_t size_bytes, void *survey) {
    struct counter_run run = {(uint64_t *)start, (uint64_t *)((const char *)start + size_bytes)};
    if (is_alone())
        add_run(&last.touched, run);
    read_run(survey, run);
}

/* 0 where faults are not counted, as in some sandboxes. */
static long count_faults(void) {
    struct rusage usage = {0};
    SYSTEM_CALL(getrusage, RUSAGE_THREAD, &usage);
    return usage.ru_minflt + usage.ru_majflt;
}

/* If not, it makes ready for the next answer. */
static bool does_last_answer_hold(struct counter_run range) {
    bool is_repeated = last.range.first == range.first && last.range.end == range.end;
    long fault_count = is_repeated ? count_faults() : 0;
    if (fault_count > 0 && fault_count == last.fault_count &&
        last.touched.count <= SURVEY_MOST_RUNS)
        return true;
    last.range = range;
    last.touched.count = 0;
    last.fault_count = fault_count;
    return false;
}

void survey_take(struct survey *survey, uintptr_t block, size_t size_bytes) {
    survey->accesses = survey->set.count = survey->set_count = survey->read_count = 0;
    survey->skips_absent_pages = false;
    if (!shadow_base)
        return;
    struct counter_run all = {shadow_counter(block),
                              shadow_counter(block) + shadow_counter_count(size_bytes)};
    survey->all = all;
    if (length_of(all) < SHADOW_MANY_COUNTERS) {
        read_run(survey, all);
    } else if (is_alone() && does_last_answer_hold(all)) {
        for (size_t index = 0; index < last.touched.count; index++)
            read_run(survey, last.touched.items[index]);
        survey->skips_absent_pages = survey->read_count < length_of(all);
    } else {
        survey->skips_absent_pages =
            pages_visit_touched(all.first, length_of(all) * sizeof(uint64_t), read_touched, survey);
    }
}

/* Reading a page of zeros costs about a thirtieth of dropping it and faulting it in again. So pages
 * that are no longer used get dropped by about the thirtieth survey that finds them. The choice is
 * random, since a fixed period might always fall on the same one of several blocks. */
static bool is_time_to_drop_pages(const struct survey *survey) {
    static THREAD_LOCAL uint32_t state;
    if (!survey->skips_absent_pages ||
        survey->read_count <= 2 * survey->set_count + 2 * page_bytes() / sizeof(uint64_t))
        return false;
    state = state * 1664525 + 1013904223;
    return state >> 27 == 0;
}

void survey_clear_counters(const struct survey *survey) {
    if (survey->set.count > SURVEY_MOST_RUNS || is_time_to_drop_pages(survey)) {
        shadow_clear_slow(survey->all.first, length_of(survey->all));
        if (is_alone()) /* or the dropped pages would be read again */
            last.fault_count = 0;
        return;
    }
    for (size_t index = 0; index < survey->set.count; index++)
        glibc.memset(survey->set.items[index].first, 0,
                     length_of(survey->set.items[index]) * sizeof(uint64_t));
}

void survey_forget(void) {
    last.fault_count = 0;
}

void survey_note_shared_memory(void) {
    is_memory_shared = true;
}
