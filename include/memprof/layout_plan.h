/* What `memprof layout`, the compiler pass and the layout library agree on. docs/formats.md
 * describes the plan's text. */
#ifndef MEMPROF_LAYOUT_PLAN_H
#define MEMPROF_LAYOUT_PLAN_H

#define MEMPROF_PLAN_MAGIC "memprof-layout"
#define MEMPROF_PLAN_VERSION 1

/* A hint is one of these, in a thread-local byte that is set around a call. */
enum memprof_heap {
    MEMPROF_HEAP_ORDINARY,
    MEMPROF_HEAP_COLD,
    MEMPROF_HEAP_HOT,
    MEMPROF_HEAP_COUNT
};
#define MEMPROF_HEAP_NAMES {"ordinary", "cold", "hot"}

/* In place of a heap: a call that gets no hint, and is listed to tell its like apart. */
#define MEMPROF_PLAN_LANDMARK "other"

/* In place of a callee: malloc, operator new or one of their kind. */
#define MEMPROF_PLAN_ALLOCATOR "@alloc"

/* Before a callee in a library, whose name in the source may be another. */
#define MEMPROF_PLAN_LIBRARY_MARK '~'

#endif
