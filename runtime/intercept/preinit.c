/* An object of its own, which the driver links first: the program's own .preinit_array entries may
 * be instrumented, so they must come later. */
#include "intercept/startup.h"

__attribute__((section(".preinit_array"), used)) static __typeof__(__memprof_preinit) *const entry =
    __memprof_preinit;
