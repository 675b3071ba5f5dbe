/* Reads the files that a command was given into one profile. */
#ifndef MEMPROF_TOOLS_LOAD_H
#define MEMPROF_TOOLS_LOAD_H

#include "profile/profile.h"
#include "symbols/locator.h"

/* Each run counts once, as of its latest snapshot. Fails, naming the file and the cause, on any
 * that cannot be read. */
void profile_load(struct profile *profile, const char *const *files, size_t file_count,
                  const struct search_paths *paths);

#endif
