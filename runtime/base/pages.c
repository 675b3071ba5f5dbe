#include "base/pages.h"

#include "base/system.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <unistd.h>

size_t page_bytes(void) {
    return (size_t)getpagesize();
}

bool pages_are_scarce(void) {
    return system_is_limited(RLIMIT_AS) || system_is_limited(RLIMIT_DATA);
}

static void *map(size_t size_bytes, enum pages_accounting accounting) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | (accounting == PAGES_SPARSE ? MAP_NORESERVE : 0);
    long start = SYSTEM_CALL(mmap, NULL, size_bytes, PROT_READ | PROT_WRITE, flags, -1);
    return start < 0 ? NULL : (void *)start;
}

void *pages_map(size_t size_bytes) {
    return map(max_u64(size_bytes, 1), PAGES_SPARSE);
}

void *pages_map_aligned(size_t size_bytes, size_t alignment, enum pages_accounting accounting) {
    size_bytes = align_up(size_bytes, page_bytes());
    size_t slack_bytes = align_up(alignment, page_bytes()) - page_bytes();
    size_t mapped_bytes;
    if (__builtin_add_overflow(size_bytes, slack_bytes, &mapped_bytes))
        return NULL;
    char *mapped = map(mapped_bytes, accounting);
    if (!mapped)
        return NULL;
    size_t head_bytes = align_up((uintptr_t)mapped, alignment) - (uintptr_t)mapped;
    if (head_bytes > 0)
        pages_unmap(mapped, head_bytes);
    if (head_bytes < slack_bytes)
        pages_unmap(mapped + head_bytes + size_bytes, slack_bytes - head_bytes);
    return mapped + head_bytes;
}

static void *map_with_huge_pages_from(size_t offset, size_t size_bytes) {
    if (size_bytes < offset + HUGE_PAGE_BYTES)
        return pages_map(size_bytes);
    char *start = pages_map_aligned(size_bytes, HUGE_PAGE_BYTES, PAGES_SPARSE);
    if (start)
        pages_advise(start + offset, size_bytes - offset, MADV_HUGEPAGE);
    return start;
}

void *pages_map_dense(size_t size_bytes) {
    return map_with_huge_pages_from(0, size_bytes);
}

void *pages_map_growing(size_t size_bytes) {
    return map_with_huge_pages_from(HUGE_PAGE_BYTES, size_bytes);
}

void pages_unmap(void *start, size_t size_bytes) {
    if (start)
        SYSTEM_CALL(munmap, start, max_u64(size_bytes, 1));
}

bool pages_advise(void *start, size_t size_bytes, int advice) {
    uintptr_t first = align_up((uintptr_t)start, page_bytes());
    uintptr_t end = align_down((uintptr_t)start + size_bytes, page_bytes());
    return first >= end || SYSTEM_CALL(madvise, first, end - first, advice) == 0;
}

bool pages_discard(void *start, size_t size_bytes) {
    return pages_advise(start, size_bytes, MADV_DONTNEED);
}

static bool is_swap_in_use(void) {
    struct sysinfo memory = {0};
    return SYSTEM_CALL(sysinfo, &memory) < 0 || memory.freeswap != memory.totalswap;
}

/* An emulator with pages larger than its host's answers by the host's. */
static bool is_mincore_by_page(void) {
    static _Atomic int verdict;
    unsigned char answers[64] = {0, UINT8_MAX};
    if (!verdict)
        verdict = SYSTEM_CALL(mincore, align_down((uintptr_t)answers, page_bytes()), page_bytes(),
                              answers) == 0 &&
                          answers[1] == UINT8_MAX
                      ? 1
                      : -1;
    return verdict > 0;
}

void pages_visit_touched(const void *start, size_t size_bytes,
                         void (*visit)(const void *start, size_t size_bytes, void *argument),
                         void *argument) {
    unsigned char is_resident[512] = {0};
    size_t step_bytes = page_bytes();
    uintptr_t end = (uintptr_t)start + size_bytes;
    for (uintptr_t page = align_down((uintptr_t)start, step_bytes); page < end;) {
        size_t batch_bytes = min_u64(end - page, sizeof is_resident * step_bytes);
        /* A page that is swapped out is called absent too, so the answer holds only without any. */
        bool is_known = is_mincore_by_page() && !is_swap_in_use() &&
                        SYSTEM_CALL(mincore, page, batch_bytes, is_resident) == 0 &&
                        !is_swap_in_use();
        for (size_t index = 0; index * step_bytes < batch_bytes; index++, page += step_bytes) {
            uintptr_t from = max_u64(page, (uintptr_t)start);
            if (!is_known || (is_resident[index] & 1))
                visit((const void *)from, min_u64(page + step_bytes, end) - from, argument);
        }
    }
}

void *piece_pool_take(struct piece_pool *pool, size_t size_bytes) {
    size_bytes = align_up(size_bytes, sizeof(uint64_t));
    if (size_bytes > pool->left_bytes) {
        size_t usual_bytes = pool->mapped_bytes < 2 * HUGE_PAGE_BYTES ? 256 * KIB : HUGE_PAGE_BYTES;
        size_t refill_bytes = max_u64(size_bytes, usual_bytes);
        char *refill = pages_map_dense(refill_bytes);
        if (!refill)
            return NULL;
        *pool = (struct piece_pool){refill, refill_bytes, pool->mapped_bytes + refill_bytes};
    }
    void *piece = pool->next;
    pool->next += size_bytes;
    pool->left_bytes -= size_bytes;
    return piece;
}
