/* Spans of up to 32 MiB are cut from *arenas* of 64 MiB. Everything here runs under the page heap's
 * lock, and leaves the page map right. */
#ifndef MEMPROF_HEAP_ARENAS_H
#define MEMPROF_HEAP_ARENAS_H

#include "heap/span.h"

/* NULL if the span is too large for an arena, or there is no memory. */
struct span *arenas_take(size_t unit_count, enum span_density density);
void arenas_give(struct span *span);

/* Moves the end of a span. Returns false if the units behind it are not free. */
bool arenas_resize(struct span *span, size_t unit_count);

/* The heap is about to use this many units that were not resident. */
void arenas_make_up_for_fresh_units(size_t unit_count);

/* Returns all free memory to the system, and says whether there was any. */
bool arenas_trim(void);

/* Visits the spans that are in use. */
void arenas_visit_spans(span_visitor *visit, void *argument);

/* Visits those whose counters may not all be zero, some more than once. */
void arenas_visit_accessed_spans(span_visitor *visit, void *argument);

#endif
