/* Adds merged profiles to a profile. A problem is left in the cursor. */
#ifndef MEMPROF_TOOLS_MERGED_READER_H
#define MEMPROF_TOOLS_MERGED_READER_H

#include "profile/profile.h"
#include "read/cursor.h"

typedef VECTOR(struct run) run_list;

/* Decompresses a whole file into memory that the caller frees, at `next`. */
struct cursor merged_unpack(struct cursor file);

/* The runs come first in the unpacked body, and then the rest. */
void merged_read_runs(struct cursor *body, run_list *runs);
void merged_read_contexts(struct cursor body, struct profile *profile);

#endif
