#include "heap/shadow.h"

#include "base/file_text.h"
#include "base/libc.h"
#include "base/messages.h"
#include "base/pages.h"
#include "base/system.h"

#include <sys/resource.h>
#include <sys/sysinfo.h>

/* From this many counters on, asking the kernel is cheaper than going through them all. */
#define MANY_COUNTERS (4 * KIB + 1)
/* Up to this many, a block shares its pages of shadow with neighbours that are in use. */
#define FEW_COUNTERS 64

uint64_t *shadow_base;
extern EXPORTED uint64_t *__memprof_shadow_memory_dynamic_address
    __attribute__((alias("shadow_base")));
_Atomic unsigned shadow_update_modes;

static size_t shadow_bytes(size_t covered_bytes) {
    return shadow_counter_count(covered_bytes) * sizeof(uint64_t);
}

static size_t whole_shadow_bytes(void) {
    return shadow_bytes((size_t)1 << arch_address_bits());
}

size_t shadow_reserved_bytes(void) {
    return shadow_base ? whole_shadow_bytes() : 0;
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

void shadow_map(void) {
    size_t size_bytes = whole_shadow_bytes();
    uint64_t *counters = pages_map_aligned(size_bytes, HUGE_PAGE_BYTES, PAGES_SPARSE);
    if (!counters) {
        message("cannot reserve %zu GiB of address space for the access counters: %s",
                size_bytes >> 30, why_no_shadow());
        system_exit(1);
    }
    pages_advise(counters, size_bytes, MADV_NOHUGEPAGE);
    pages_advise(counters, size_bytes, MADV_DONTDUMP);
    pages_advise(counters, size_bytes, MADV_WIPEONFORK); /* so that fork need not copy it */
    __atomic_store_n(&shadow_base, counters, __ATOMIC_RELEASE);
}

void shadow_clear_after_fork(void) {
    pages_discard(shadow_base, shadow_reserved_bytes()); /* emulators ignore MADV_WIPEONFORK */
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
            libc.memset(counters + done, 0, part * sizeof *counters);
    }
}

void shadow_clear_slow(uint64_t *counters, size_t count) {
    if (count <= FEW_COUNTERS) {
        libc.memset(counters, 0, count * sizeof *counters);
        return;
    }
    uint64_t *end = counters + count;
    uint64_t *first_page = (uint64_t *)align_up((uintptr_t)counters, page_bytes());
    uint64_t *last_page = (uint64_t *)align_down((uintptr_t)end, page_bytes());
    if (count >= MANY_COUNTERS && first_page < last_page &&
        pages_discard(counters, count * sizeof *counters)) {
        clear_where_set(counters, (size_t)(first_page - counters));
        clear_where_set(last_page, (size_t)(end - last_page));
    } else {
        clear_where_set(counters, count);
    }
}

static bool is_swap_in_use(void) {
    struct sysinfo memory = {0};
    return SYSTEM_CALL(sysinfo, &memory) < 0 || memory.freeswap != memory.totalswap;
}

/* Skips the pages that the kernel says are absent, each of which would cost a fault to read. */
static uint64_t sum_resident(const uint64_t *counters, size_t count) {
    unsigned char is_resident[512] = {0};
    size_t step_bytes = page_bytes();
    uintptr_t start = (uintptr_t)counters;
    uintptr_t end = (uintptr_t)(counters + count);
    uint64_t total = 0;
    for (uintptr_t page = align_down(start, step_bytes); page < end;) {
        size_t batch_bytes = min_u64(end - page, sizeof is_resident * step_bytes);
        bool is_known = SYSTEM_CALL(mincore, page, batch_bytes, is_resident) == 0;
        for (size_t index = 0; index * step_bytes < batch_bytes; index++, page += step_bytes) {
            uintptr_t from = max_u64(page, start);
            uintptr_t to = min_u64(page + step_bytes, end);
            if (!is_known || (is_resident[index] & 1))
                total += sum((const uint64_t *)from, (to - from) / sizeof *counters);
        }
    }
    return total;
}

uint64_t shadow_sum_slow(const uint64_t *counters, size_t count) {
    /* A page that is swapped out is called absent too, so the answer holds only without any. */
    if (count >= MANY_COUNTERS && !is_swap_in_use()) {
        uint64_t total = sum_resident(counters, count);
        if (!is_swap_in_use())
            return total;
    }
    return sum(counters, count);
}
