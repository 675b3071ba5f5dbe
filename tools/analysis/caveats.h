/* What a reader must know before trusting a profile's figures. */
#ifndef MEMPROF_TOOLS_CAVEATS_H
#define MEMPROF_TOOLS_CAVEATS_H

#include "profile/profile.h"

/* Calls `visit` with a sentence for each. */
void caveats_visit(const struct profile *profile, void (*visit)(const char *text, void *argument),
                   void *argument);

#endif
