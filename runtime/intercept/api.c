/* The functions that instrumented code and <memprof/memprof.h> name. */
#include "intercept/interpose.h"
#include "intercept/process.h"

#pragma GCC visibility push(default)
#include <memprof/memprof.h>
#pragma GCC visibility pop

EXPORTED void __memprof_register_module_v1(unsigned update_mode) {
    shadow_update_modes |= update_mode;
}

/* Stock's pass calls these two from every object's constructor. */
EXPORTED void __memprof_init(void) {
    startup_ensure();
}

EXPORTED void __memprof_version_mismatch_check_v1(void) {
    shadow_update_modes |= MEMPROF_UPDATE_PLAIN;
}

/* And these, with -mllvm -memprof-use-callbacks. */
EXPORTED void __memprof_load(const void *address) {
    shadow_add(address, 1);
}

EXPORTED void __memprof_store(const void *address) {
    shadow_add(address, 1);
}

void __memprof_record_access(const volatile void *address) {
    shadow_add((const void *)address, 1);
}

void __memprof_record_access_range(const volatile void *address, size_t size_bytes) {
    shadow_add_range((const void *)address, size_bytes);
}

int __memprof_profile_dump(void) {
    return process_dump(MEMPROF_RAW_ON_REQUEST) ? 0 : -1;
}
