/* What a program can ask for through stock's options and hooks. By default none of it happens. */
#ifndef MEMPROF_PROCESS_FAILURES_H
#define MEMPROF_PROCESS_FAILURES_H

#include "base/compiler.h"

/* Whether every allocation and free has to go through the three functions after this. */
extern HIDDEN bool manners_watch_blocks;

bool manners_allow_size(size_t size_bytes);
void manners_after_allocation(const void *block, size_t size_bytes);
bool manners_allow_free(const void *block);

/* Once the options are read. */
void manners_start(void);

typedef void malloc_hook(const volatile void *block, size_t size_bytes);
typedef void free_hook(const volatile void *block);

/* Returns how many pairs there are now, or 0 if there is no room. */
int manners_add_hooks(malloc_hook *on_malloc, free_hook *on_free);

extern HIDDEN void (*manners_death_callback)(void);

/* These end the process if an option says so, and otherwise return. */
void manners_on_failed_allocation(size_t size_bytes, bool can_return_null);
void manners_on_bad_alignment(size_t alignment);
void manners_on_fatal_signal(int number);

/* False if an option says that this signal is to leave no profile. */
bool manners_want_dump(int number);

#endif
