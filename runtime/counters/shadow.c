#include "counters/shadow.h"

#include "base/file_text.h"
#include "base/libc.h"
#include "base/messages.h"
#include "base/pages.h"
#include "base/system.h"

#include <sys/resource.h>

/* Up to this many, a block shares its pages of shadow with neighbours that are in use. */
#define FEW_COUNTERS 64

uint64_t *shadow_base;
void *__memprof_shadow_memory_dynamic_address;
_Atomic unsigned shadow_update_modes;
_Atomic(uint64_t *) shadow_plain_base;
static _Atomic size_t reserved_bytes;

static size_t shadow_bytes(size_t covered_bytes) {
    return shadow_counter_count(covered_bytes) * sizeof(uint64_t);
}

static size_t whole_shadow_bytes(void) {
    return shadow_bytes((size_t)1 << arch_address_bits());
}

size_t shadow_reserved_bytes(void) {
    return reserved_bytes;
}

static const char *why_no_shadow(void) {
    if (system_is_limited(RLIMIT_AS))
        return "the address space is limited; run 'ulimit -v unlimited'";
    if (system_is_limited(RLIMIT_DATA))
        return "the data size is limited; run 'ulimit -d unlimited'";
    struct file_text policy;
    if (!file_text_read(&policy, "/proc/sys/vm/overcommit_memory", KIB) && *policy.text == '2')
        return "the system uses strict overcommit; set vm.overcommit_memory to 0 or 1";
    return "no free range is that large; is the program under Valgrind or an emulator?";
}

void *shadow_try_reserve(size_t size_bytes) {
    void *start = pages_map_aligned(size_bytes, HUGE_PAGE_BYTES);
    if (start) {
        pages_advise(start, size_bytes, MADV_NOHUGEPAGE);
        pages_advise(start, size_bytes, MADV_DONTDUMP);
        reserved_bytes += size_bytes;
    }
    return start;
}

void *shadow_reserve(size_t size_bytes) {
    void *start = shadow_try_reserve(size_bytes);
    if (!start) {
        message("cannot reserve %zu GiB of address space for the access counters: %s",
                size_bytes >> 30, why_no_shadow());
        system_exit(1);
    }
    return start;
}

void shadow_map(void) {
    uint64_t *counters = shadow_reserve(whole_shadow_bytes());
    pages_advise(counters, whole_shadow_bytes(),
                 MADV_WIPEONFORK); /* so that fork need not copy it */
    __memprof_shadow_memory_dynamic_address = counters;
    __atomic_store_n(&shadow_base, counters, __ATOMIC_RELEASE);
    shadow_plain_base = counters;
}

void shadow_note_update_mode(unsigned update_mode) {
    shadow_update_modes |= update_mode;
    if (update_mode & MEMPROF_UPDATE_ATOMIC)
        shadow_end_plain_counting();
}

void shadow_end_plain_counting(void) {
    shadow_plain_base = NULL;
}

void shadow_clear_after_fork(void) {
    if (shadow_base)
        pages_discard(shadow_base, whole_shadow_bytes()); /* emulators ignore MADV_WIPEONFORK */
}

void shadow_discard(uintptr_t start, size_t size_bytes) {
    if (shadow_base)
        pages_discard(shadow_counter(start), shadow_bytes(size_bytes));
}

void shadow_prefer_huge_pages(uintptr_t start, size_t size_bytes) {
    if (shadow_base)
        pages_advise(shadow_counter(start), shadow_bytes(size_bytes), MADV_HUGEPAGE);
}

static uint64_t sum(const uint64_t *counters, size_t count) {
    typedef uint64_t counter_pair __attribute__((vector_size(16), aligned(8), may_alias));
    counter_pair low = {0}, high = {0};
    size_t index = 0;
    for (; index + 4 <= count; index += 4) {
        low += *(const counter_pair *)(counters + index);
        high += *(const counter_pair *)(counters + index + 2);
    }
    uint64_t total = low[0] + low[1] + high[0] + high[1];
    for (; index < count; index++)
        total += counters[index];
    return total;
}

/* Reading a page that was never written commits nothing. */
static void clear_where_set(uint64_t *counters, size_t count) {
    for (size_t done = 0; done < count; done += FEW_COUNTERS) {
        size_t part = min_u64(count - done, FEW_COUNTERS);
        if (sum(counters + done, part))
            glibc.memset(counters + done, 0, part * sizeof *counters);
    }
}

void shadow_clear_slow(uint64_t *counters, size_t count) {
    if (count <= FEW_COUNTERS) {
        glibc.memset(counters, 0, count * sizeof *counters);
        return;
    }
    uint64_t *end = counters + count;
    uint64_t *first_page = (uint64_t *)align_up((uintptr_t)counters, page_bytes());
    uint64_t *last_page = (uint64_t *)align_down((uintptr_t)end, page_bytes());
    if (count >= SHADOW_MANY_COUNTERS && first_page < last_page &&
        pages_discard(counters, count * sizeof *counters)) {
        clear_where_set(counters, (size_t)(first_page - counters));
        clear_where_set(last_page, (size_t)(end - last_page));
    } else {
        clear_where_set(counters, count);
    }
}

static void add_to_sum(const void *counters, size_t size_bytes, void *total) {
    *(uint64_t *)total += sum(counters, size_bytes / sizeof(uint64_t));
}

uint64_t shadow_sum_slow(const uint64_t *counters, size_t count) {
    if (count < SHADOW_MANY_COUNTERS)
        return sum(counters, count);
    uint64_t total = 0;
    pages_visit_touched(counters, count * sizeof *counters, add_to_sum, &total);
    return total;
}

struct accessed_walk {
    void (*visit)(uintptr_t start, size_t size_bytes, void *argument);
    void *argument;
};

static void visit_covered(const void *counters, size_t size_bytes, void *argument) {
    const struct accessed_walk *walk = argument;
    walk->visit((uintptr_t)((const uint64_t *)counters - shadow_base) << MEMPROF_GRANULE_SHIFT,
                size_bytes / sizeof(uint64_t) << MEMPROF_GRANULE_SHIFT, walk->argument);
}

void shadow_visit_accessed(uintptr_t start, size_t size_bytes,
                           void (*visit)(uintptr_t start, size_t size_bytes, void *argument),
                           void *argument) {
    if (shadow_base)
        pages_visit_touched(shadow_counter(start), shadow_bytes(size_bytes), visit_covered,
                            &(struct accessed_walk){visit, argument});
}
