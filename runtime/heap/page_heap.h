/* Hands out spans, and decides when free memory goes back to the system. */
#ifndef MEMPROF_HEAP_PAGE_HEAP_H
#define MEMPROF_HEAP_PAGE_HEAP_H

#include "base/lock.h"
#include "heap/span.h"

enum span_density {
    SPAN_SPARSE, /* the program may leave pages of it untouched */
    SPAN_DENSE,  /* every page will be used, so huge pages waste nothing */
};

/* Returns a span without records, or NULL. `alignment` is a power of two. */
struct span *page_heap_take(size_t unit_count, size_t alignment, enum span_density density);

/* None of its blocks may be live. */
void page_heap_give(struct span *span);

/* Returns all free memory to the system, and says whether there was any. */
bool page_heap_trim(void);

/* Visits every span that has records. No span is taken or given meanwhile. */
void page_heap_visit_spans(void (*visit)(struct span *span, void *argument), void *argument);

void page_heap_visit_locks(lock_visitor *visit);

/* What the page map holds for the first unit of a mapping that is gone. */
extern HIDDEN struct span page_heap_unmapped_span;

/* Puts a span without blocks in the page map for an address that may not be the heap's, so that
 * free does not pass it on unseen. */
void page_heap_watch(uintptr_t address);
extern HIDDEN struct span page_heap_watched_span;

#endif
