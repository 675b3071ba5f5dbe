/* The layout library's part of MEMPROF_OPTIONS. The profiler's options may be there too. */
#ifndef MEMPROF_LAYOUT_SETTINGS_H
#define MEMPROF_LAYOUT_SETTINGS_H

#include <stdbool.h>

struct settings {
    bool prints_statistics;
    bool wants_huge_pages;
};

struct settings settings_read(char **environment);

#endif
