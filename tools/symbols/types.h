/* Flattens DWARF's types into a profile's. */
#ifndef MEMPROF_TOOLS_TYPES_H
#define MEMPROF_TOOLS_TYPES_H

#include "profile/profile.h"

#include <elfutils/libdw.h>

/* Returns false for a type without a size, such as one that is only declared. */
bool types_add(struct profile *profile, Dwarf_Die *die, uint32_t *id);

#endif
