/* Stock's hooks on each block, and its limit on their size. Using any sets MODE_STOCK_HOOKS. */
#ifndef MEMPROF_ALLOC_HOOKS_H
#define MEMPROF_ALLOC_HOOKS_H

#include "base/compiler.h"

/* Once the options are read. */
void hooks_start(void);

typedef void malloc_hook(const volatile void *block, size_t size_bytes);
typedef void free_hook(const volatile void *block);

/* Returns how many pairs there are now, or 0 if there is no room. */
int hooks_add(malloc_hook *on_malloc, free_hook *on_free);

/* These run outside the guard, since a hook may allocate. */
bool hooks_allow_size(size_t size_bytes);
void hooks_after_allocation(const void *block, size_t size_bytes);
bool hooks_allow_free(const void *block);

#endif
