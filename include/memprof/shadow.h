/* The contract between instrumented code and the runtime: the shadow's geometry, and the symbols
 * that the compiler pass refers to. The geometry is that of LLVM's MemProf, so that objects from
 * either pass link with this runtime. */
#ifndef MEMPROF_SHADOW_H
#define MEMPROF_SHADOW_H

/* The counter of address A is ((uint64_t *)shadow base)[A >> MEMPROF_GRANULE_SHIFT]. */
#define MEMPROF_GRANULE_SHIFT 6
#define MEMPROF_GRANULE_BYTES (1u << MEMPROF_GRANULE_SHIFT)

/* A range of N bytes, as memcpy touches, counts as N / 8 accesses, rounded up. */
#define MEMPROF_RANGE_ACCESSES(bytes) (((bytes) + 7) / 8)

/* How an object file bumps counters. Its constructor passes one of these to
 * __memprof_register_module_v1, and the profile records all that were seen. */
#define MEMPROF_UPDATE_PLAIN 1u
#define MEMPROF_UPDATE_ATOMIC 2u
#define MEMPROF_UPDATE_FIELDS 4u /* beside one of those; see field_counters.h */

/* The profile's name, before the process id is appended. */
#define MEMPROF_DEFAULT_PROFILE_NAME "memprof.profraw"

#endif
