/* Hot and cold, relative to the rest of the profile. docs/reports.md gives the rules. */
#ifndef MEMPROF_TOOLS_CLASSES_H
#define MEMPROF_TOOLS_CLASSES_H

#include "profile/profile.h"

enum class { CLASS_HOT, CLASS_ORDINARY, CLASS_COLD, CLASS_UNMEASURED, CLASS_MIXED, CLASS_COUNT };
extern const char *const class_names[CLASS_COUNT];

/* An enum class for each context, which the caller frees. Only groups of them are ever mixed. */
uint8_t *classes_assign(const struct profile *profile);

#endif
