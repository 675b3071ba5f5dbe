/* Whether two addresses are in the same executable or library. Takes no lock. */
#ifndef MEMPROF_BASE_SAME_MODULE_H
#define MEMPROF_BASE_SAME_MODULE_H

#include <dlfcn.h>
#include <stdbool.h>

static inline bool is_same_module(const void *first, const void *second) {
    struct dl_find_object object;
    return _dl_find_object((void *)first, &object) == 0 &&
           (const char *)second >= (const char *)object.dlfo_map_start &&
           (const char *)second < (const char *)object.dlfo_map_end;
}

#endif
