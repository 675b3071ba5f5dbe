#include "heaps.h"

#include "settings.h"

#include <errno.h>
#include <memprof/memprof.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>

/* Address space only. mimalloc cuts it into segments of 32 MiB, of which each thread takes its own.
 */
#define ARENA_BYTES ((size_t)256 << 30)
#define ARENA_ALIGNMENT (64 * MIB)
/* Each segment in use wastes half a huge page, so this also bounds what many threads can waste. */
#define HUGE_PAGES_BYTES ((size_t)2 << 30)
/* From this size on, the system is asked whether it could ever supply the block. */
#define CHECKED_BYTES (256 * MIB)

THREAD_LOCAL unsigned char __memprof_layout_hint_v1;
THREAD_LOCAL mi_heap_t *heaps_of_thread[HINT_MASK + 1];

/* The same, also while the statistics keep those empty. */
static THREAD_LOCAL mi_heap_t *own_heaps[MEMPROF_HEAP_COUNT];
static THREAD_LOCAL bool is_thread_ending;

static pthread_once_t start_once = PTHREAD_ONCE_INIT;
static pthread_key_t exit_key;
static struct settings settings;
static bool has_settings;

static struct arena {
    char *start;
    size_t size_bytes; /* 0 for the ordinary heap, and if there was no room */
    mi_arena_id_t id;
    _Atomic uint64_t placed_bytes;
    _Atomic uint64_t placed_blocks;
} arenas[MEMPROF_HEAP_COUNT];

static enum memprof_heap heap_of_block(const void *block) {
    for (enum memprof_heap heap = MEMPROF_HEAP_COLD; heap < MEMPROF_HEAP_COUNT; heap++)
        if ((uintptr_t)block - (uintptr_t)arenas[heap].start < arenas[heap].size_bytes)
            return heap;
    return MEMPROF_HEAP_ORDINARY;
}

static enum memprof_heap hinted_heap(void) {
    unsigned hint = __memprof_layout_hint_v1;
    return hint < MEMPROF_HEAP_COUNT && arenas[hint].size_bytes ? hint : MEMPROF_HEAP_ORDINARY;
}

bool heaps_is_in_place(const void *block) {
    return heap_of_block(block) == hinted_heap();
}

/* mimalloc is about to delete this thread's heaps, and later destructors may still allocate. */
static void forget_heaps(void *unused) {
    (void)unused;
    is_thread_ending = true;
    for (size_t hint = 0; hint < COUNT_OF(heaps_of_thread); hint++)
        heaps_of_thread[hint] = NULL;
}

/* Destructors run in the order of their keys, so nothing comes between ours and mimalloc's. */
static void start(void) {
    pthread_key_create(&exit_key, forget_heaps);
    mi_process_init();
}

static void reserve(struct arena *arena, bool wants_huge_pages) {
    /* Under a limit on address space, all of it is the program's. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY)
        return;
    for (size_t size_bytes = ARENA_BYTES; size_bytes >= HUGE_PAGES_BYTES; size_bytes /= 4) {
        char *mapped = mmap(NULL, size_bytes + ARENA_ALIGNMENT, PROT_NONE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (mapped == MAP_FAILED)
            continue;
        arena->start = (char *)align_up((uintptr_t)mapped, ARENA_ALIGNMENT);
        if (wants_huge_pages)
            madvise(arena->start, HUGE_PAGES_BYTES, MADV_HUGEPAGE);
        const bool is_committed = false, is_pinned = false, is_zeroed = true, is_exclusive = true;
        if (mi_manage_os_memory_ex(arena->start, size_bytes, is_committed, is_pinned, is_zeroed, -1,
                                   is_exclusive, &arena->id))
            arena->size_bytes = size_bytes;
        return;
    }
}

static void print_statistics(void) {
    static const char *const names[] = MEMPROF_HEAP_NAMES;
    for (size_t heap = 0; heap < MEMPROF_HEAP_COUNT; heap++)
        fprintf(stderr, "memprof: %-8s heap: %lu bytes in %lu blocks%s\n", names[heap],
                arenas[heap].placed_bytes, arenas[heap].placed_blocks,
                heap != MEMPROF_HEAP_ORDINARY && !arenas[heap].size_bytes
                    ? "; it has no address space (ulimit -v)"
                    : "");
}

static void configure(int argument_count, char **arguments, char **environment) {
    (void)argument_count, (void)arguments;
    int saved_errno = errno;
    pthread_once(&start_once, start);
    settings = settings_read(environment);
    reserve(&arenas[MEMPROF_HEAP_COLD], false);
    reserve(&arenas[MEMPROF_HEAP_HOT], settings.wants_huge_pages);
    has_settings = true;
    errno = saved_errno;
}

__attribute__((section(".preinit_array"), used)) static __typeof__(configure) *const entry =
    configure;

__attribute__((destructor(101))) static void finish(void) {
    if (settings.prints_statistics)
        print_statistics();
}

static mi_heap_t *find_heap(enum memprof_heap heap) {
    if (!own_heaps[MEMPROF_HEAP_ORDINARY] && !is_thread_ending) {
        pthread_once(&start_once, start);
        own_heaps[MEMPROF_HEAP_ORDINARY] = mi_heap_get_default();
        pthread_setspecific(exit_key, &exit_key);
    }
    if (is_thread_ending)
        return NULL;
    if (!own_heaps[heap])
        own_heaps[heap] = mi_heap_new_in_arena(arenas[heap].id);
    if (has_settings && !settings.prints_statistics && malloc == malloc_of_layout)
        heaps_of_thread[__memprof_layout_hint_v1 & HINT_MASK] = own_heaps[heap];
    return own_heaps[heap];
}

static void *allocate_in(mi_heap_t *heap, size_t size_bytes, size_t alignment, bool is_zeroed) {
    size_bytes = max_u64(size_bytes, LEAST_ALIGNMENT);
    if (is_zeroed)
        return mi_heap_zalloc(heap, size_bytes);
    return alignment > LEAST_ALIGNMENT ? mi_heap_malloc_aligned(heap, size_bytes, alignment)
                                       : mi_heap_malloc(heap, size_bytes);
}

/* mimalloc's mappings are not accounted, so it would grant what glibc is refused. */
static bool is_possible(size_t size_bytes) {
    void *trial =
        mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return trial != MAP_FAILED && munmap(trial, size_bytes) == 0;
}

void *heaps_allocate(size_t size_bytes, size_t alignment, bool is_zeroed) {
    if ((size_bytes >= CHECKED_BYTES || alignment >= CHECKED_BYTES) &&
        !is_possible(max_u64(size_bytes, alignment))) {
        errno = ENOMEM;
        return NULL;
    }
    mi_heap_t *heap = find_heap(hinted_heap());
    void *memory = heap ? allocate_in(heap, size_bytes, alignment, is_zeroed) : NULL;
    if (!memory) /* an arena can fill up */
        memory = allocate_in(mi_heap_get_default(), size_bytes, alignment, is_zeroed);
    if (!memory) {
        errno = ENOMEM;
    } else if (settings.prints_statistics) {
        arenas[heap_of_block(memory)].placed_bytes += size_bytes;
        arenas[heap_of_block(memory)].placed_blocks++;
    }
    return memory;
}

/* For hinted code in shared libraries, which must also load where we are not. */
EXPORTED unsigned __memprof_layout_swap_hint_v1(unsigned hint) {
    unsigned before = __memprof_layout_hint_v1;
    __memprof_layout_hint_v1 = (unsigned char)hint;
    return before;
}

int __memprof_advise_cold_v1(int advice) {
    if (advice != MADV_COLD && advice != MADV_PAGEOUT) { /* others could lose data */
        errno = EINVAL;
        return -1;
    }
    return madvise(arenas[MEMPROF_HEAP_COLD].start, arenas[MEMPROF_HEAP_COLD].size_bytes, advice);
}
