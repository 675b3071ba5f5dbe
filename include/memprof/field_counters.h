/* The contract between code built with -fmemprof-fields and the runtime.
 *
 * A context has a run of *indexes*, one for each offset in its blocks. The *field map* holds, for
 * each granule of the address space, the index of its first byte; 0, where there is no block, leads
 * to counters that nobody reads. Each thread has a 64-bit counter for every index in every *plane*:
 *
 *   index   = __memprof_field_map_v1[A >> MEMPROF_GRANULE_SHIFT] + A % MEMPROF_GRANULE_BYTES
 *   counter = __memprof_field_counters_v1 + __memprof_field_thread_offset_v1 (thread-local, in
 * bytes)
 *             + 8 * (plane * MEMPROF_FIELD_INDEXES + index) */
#ifndef MEMPROF_FIELD_COUNTERS_H
#define MEMPROF_FIELD_COUNTERS_H

/* Accesses at this offset or beyond are counted together. */
#define MEMPROF_FIELD_LIMIT_BYTES 65536

/* Code may add less than this to an index, for another access to the same block. */
#define MEMPROF_FIELD_REACH_BYTES 4096

/* Not a power of two, or an index would have the same cache set and TLB entry in every plane. */
#define MEMPROF_FIELD_INDEXES ((1 << 26) - 37 * 512 - 40)

/* An access of 1 << N bytes has a plane of its own, if N is below this. */
#define MEMPROF_FIELD_WIDTHS 5

/* The common planes lie around zero, within reach of a 32-bit displacement. */
#define MEMPROF_FIELD_FIRST_PLANE (-4)
#define MEMPROF_FIELD_WIDTH_PLANE(width_log2, is_write) (2 * (width_log2) + (is_write) - 4)

/* Any other access is counted at its first and its last byte, and adds what it adds to its block's
 * total to a third plane, at the first. */
#define MEMPROF_FIELD_START_PLANE(is_write) (6 + (is_write))
#define MEMPROF_FIELD_LAST_PLANE(is_write) (8 + (is_write))
#define MEMPROF_FIELD_TOTAL_PLANE 10
#define MEMPROF_FIELD_REALLOCATION_PLANE 11
#define MEMPROF_FIELD_PLANES 16

/* What a call's result points to is recorded as an artificial variable of the calling function,
 * named PREFIX LINE_COLUMN_OFFSET_PASSES. Its type is that of the block from OFFSET on, unless it
 * has none. PASSES is 1 if the function returns the pointer, so that its caller may know more. */
#define MEMPROF_TYPE_NOTE_PREFIX "__memprof_type_"

#endif
