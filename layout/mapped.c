#include "mapped.h"

#include "base/system.h"

#include <sys/auxv.h>
#include <sys/mman.h>

/* glibc has the same limit. It keeps the table half empty. */
enum { MOST_BLOCKS = 1 << 16, SLOT_BITS = 17, SLOT_COUNT = 1 << SLOT_BITS };

/* A hash table with linear probing. Only a block's owner changes its slot. A search ends after as
 * many slots as any block with that first slot ever needed, so freeing leaves no mark. */
static struct mapped_block slots[SLOT_COUNT];
static _Atomic unsigned probe_counts[SLOT_COUNT];
static _Atomic unsigned block_count;

static size_t first_slot(uintptr_t address) {
    return address / MAPPED_ALIGNMENT * 0x9e3779b97f4a7c15 >> (64 - SLOT_BITS);
}

static struct mapped_block *insert(uintptr_t address, size_t size_bytes, size_t padding_bytes,
                                   enum memprof_heap heap) {
    size_t first = first_slot(address);
    for (unsigned probes = 1;; probes++) {
        struct mapped_block *block = &slots[(first + probes - 1) % SLOT_COUNT];
        if (!atomic_compare_exchange_strong(&block->address, &(uintptr_t){0}, address))
            continue;
        unsigned most = 0;
        while (most < probes && !atomic_compare_exchange_weak(&probe_counts[first], &most, probes))
            ;
        block->size_bytes = size_bytes;
        block->padding_bytes = padding_bytes;
        block->heap = heap;
        return block;
    }
}

struct mapped_block *mapped_find(const void *pointer) {
    uintptr_t address = (uintptr_t)pointer;
    if (!address || address % MAPPED_ALIGNMENT)
        return NULL;
    size_t first = first_slot(address);
    for (size_t slot = first, end = first + probe_counts[first]; slot < end; slot++)
        if (LOAD_RELAXED(&slots[slot % SLOT_COUNT].address) == address)
            return &slots[slot % SLOT_COUNT];
    return NULL;
}

static size_t page_bytes(void) {
    return getauxval(AT_PAGESZ);
}

/* The padding stays mapped: neighbours then join into one mapping, of which a process has few. */
struct mapped_block *mapped_allocate(size_t size_bytes, size_t alignment, enum memprof_heap heap) {
    if (size_bytes > PTRDIFF_MAX / 2 || alignment > PTRDIFF_MAX / 2)
        return NULL;
    size_t total_bytes = align_up(max_u64(size_bytes, 1), page_bytes()) +
                         max_u64(alignment, page_bytes()) - page_bytes();
    long start = ++block_count > MOST_BLOCKS
                     ? -ENOMEM
                     : SYSTEM_CALL(mmap, NULL, total_bytes, PROT_READ | PROT_WRITE,
                                   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start < 0) {
        block_count--;
        return NULL;
    }
    uintptr_t address = align_up((uintptr_t)start, alignment);
    size_t padding_bytes = address - (uintptr_t)start;
    return insert(address, total_bytes - padding_bytes, padding_bytes, heap);
}

bool mapped_resize(struct mapped_block **slot, size_t size_bytes) {
    if (size_bytes > PTRDIFF_MAX / 2)
        return false;
    struct mapped_block *block = *slot;
    size_t old_bytes = block->size_bytes, new_bytes = align_up(size_bytes, page_bytes());
    size_t padding_bytes = block->padding_bytes;
    enum memprof_heap heap = block->heap;
    /* The slot goes first, since another thread may get the old address at once. */
    uintptr_t address = atomic_exchange(&block->address, 0);
    long start = SYSTEM_CALL(mremap, address - padding_bytes, padding_bytes + old_bytes,
                             padding_bytes + new_bytes, MREMAP_MAYMOVE);
    *slot = start >= 0 ? insert((uintptr_t)start + padding_bytes, new_bytes, padding_bytes, heap)
                       : insert(address, old_bytes, padding_bytes, heap);
    return start >= 0;
}

void mapped_free(struct mapped_block *block) {
    size_t padding_bytes = block->padding_bytes, total_bytes = padding_bytes + block->size_bytes;
    uintptr_t start = atomic_exchange(&block->address, 0) - padding_bytes;
    /* A hole splits a mapping, which fails if the process has as many as it may. */
    if (SYSTEM_CALL(munmap, start, total_bytes) != 0)
        SYSTEM_CALL(madvise, start, total_bytes, MADV_DONTNEED);
    block_count--;
}

/* The padding is included, because mremap cannot move a mapping that advice has split. */
void mapped_advise(const struct mapped_block *block, int advice) {
    SYSTEM_CALL(madvise, block->address - block->padding_bytes,
                block->padding_bytes + block->size_bytes, advice);
}

void mapped_advise_heap(enum memprof_heap heap, int advice) {
    for (size_t slot = 0; block_count > 0 && slot < SLOT_COUNT; slot++)
        if (slots[slot].address && slots[slot].heap == heap)
            mapped_advise(&slots[slot], advice);
}
