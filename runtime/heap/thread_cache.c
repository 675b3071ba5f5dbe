#include "heap/thread_cache.h"

#include "base/messages.h"

#define MAX_LIST_BYTES (64 * KIB)
enum { MAX_LIST_LENGTH = 128 };

THREAD_LOCAL struct thread_cache thread_cache;

/* Each trip to the shared pool raises the limit by a quarter or so. */
static void raise_limit(unsigned size_class) {
    struct free_list *list = &thread_cache.lists[size_class];
    size_t most = min_u64(MAX_LIST_LENGTH, MAX_LIST_BYTES / size_class_bytes(size_class));
    if (!thread_cache.is_closed)
        list->limit = (uint32_t)min_u64(most, list->limit + list->limit / 4 + 1);
}

struct free_block *thread_cache_take_slow(unsigned size_class) {
    struct free_list *list = &thread_cache.lists[size_class];
    struct free_block *batch;
    unsigned count = slabs_take(size_class, list->limit / 2 + 1, &batch);
    if (count == 0)
        return NULL;
    raise_limit(size_class);
    list->first = batch->next;
    list->length = count - 1;
    return batch;
}

static uint32_t length_of(const struct free_block *block) {
    uint32_t length = 0;
    for (; block; block = block->next)
        length++;
    return length;
}

static void keep_only(unsigned size_class, uint32_t kept) {
    struct free_list *list = &thread_cache.lists[size_class];
    INVARIANT(length_of(list->first) == list->length && list->limit <= MAX_LIST_LENGTH);
    if (list->length > kept) {
        list->first = slabs_give(size_class, list->first, list->length - kept);
        list->length = kept;
    }
}

void thread_cache_shorten(unsigned size_class) {
    keep_only(size_class, thread_cache.lists[size_class].limit / 2);
    raise_limit(size_class);
}

void thread_cache_close(void) {
    thread_cache.is_closed = true;
    for (unsigned size_class = 0; size_class < SIZE_CLASS_COUNT; size_class++) {
        keep_only(size_class, 0);
        thread_cache.lists[size_class].limit = 0;
    }
}

void thread_cache_forget(void) {
    for (unsigned size_class = 0; size_class < SIZE_CLASS_COUNT; size_class++)
        thread_cache.lists[size_class] = (struct free_list){0};
}
