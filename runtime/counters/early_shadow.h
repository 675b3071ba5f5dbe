/* Counters for instrumented code that runs before the runtime can start.
 *
 * The loader calls ifunc resolvers while it relocates, and they may call any function. So the
 * executable and libmemprof-stub.so each have a resolver of their own, which runs before the others
 * and lends them a shadow. No block exists yet, so nobody reads it. shadow_map replaces it. */
#ifndef MEMPROF_COUNTERS_EARLY_SHADOW_H
#define MEMPROF_COUNTERS_EARLY_SHADOW_H

#include "base/compiler.h"

/* Does nothing if there is a shadow already. It calls nothing in libc, which may not be bound yet.
 * If there is no room, it leaves the explanation to shadow_map. */
void early_shadow_lend(void);

/* Whether instrumented code still counts into what was lent. */
bool early_shadow_is_in_use(void);

/* Unmaps what was lent, unless it is in use. */
void early_shadow_take_back(void);

#endif
