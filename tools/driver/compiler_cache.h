/* ccache and its like know a compilation by its preprocessed source and by the files that this
 * names. The plan and the plugin are in neither, unless we add them. */
#ifndef MEMPROF_DRIVER_COMPILER_CACHE_H
#define MEMPROF_DRIVER_COMPILER_CACHE_H

#include "driver/request.h"

bool compiler_cache_is_caller(void);

/* Appends to the preprocessed source that clang has written. */
void compiler_cache_name_inputs(const struct request *request);

#endif
