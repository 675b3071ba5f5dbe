/* A program can reach its allocator without passing our malloc and free: by glibc's other names, by
 * the functions that only jemalloc, tcmalloc or mimalloc has, through dlsym, or from a library that
 * was loaded with RTLD_DEEPBIND. None of those may be handed one of our blocks, so they are
 * redirected (see base/redirect.h).
 *
 * The next allocator's functions lead to ours, and so their blocks are recorded. Any other
 * allocator, such as glibc's in a program on jemalloc, keeps its blocks and is only kept from ours.
 */
#ifndef MEMPROF_ALLOC_OTHER_ROUTES_H
#define MEMPROF_ALLOC_OTHER_ROUTES_H

void other_routes_start(void);

#endif
