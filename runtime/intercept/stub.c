/* libmemprof-stub.so, which every instrumented library links. In a profiled program the runtime's
 * definitions come first and these go unused. In any other host they give the library a shadow to
 * count into, which nobody reads. */
#include "base/libc.h"
#include "base/messages.h"
#include "heap/fields.h"
#include "heap/shadow.h"
#include "intercept/early_shadow.h"

EXPORTED void __memprof_init(void) {
    if (__memprof_shadow_memory_dynamic_address && !early_shadow_is_in_use())
        return;
    libc_resolve();
    messages_start();
    shadow_map();
}

/* A library's dependencies are initialised before it is. This reaches a runtime's definition, if
 * there is one, since a preloaded runtime has no shadow yet either. */
static void make_sure_of_shadow(void) {
    void (*volatile bound_init)(void) = __memprof_init;
    bound_init();
    early_shadow_take_back();
}

/* They are also relocated before it is, so this resolver runs before any of the library's. */
typedef void constructor(void);
__attribute__((used)) static constructor *resolve_start(void) {
    early_shadow_lend();
    return make_sure_of_shadow;
}
static __attribute__((ifunc("resolve_start"))) constructor start;
__attribute__((section(".init_array"), used)) static constructor *const entry = start;

EXPORTED void __memprof_register_module_v1(unsigned update_mode) {
    if (!(update_mode & MEMPROF_UPDATE_FIELDS))
        return;
    __memprof_init();
    fields_start();
}

EXPORTED void *__memprof_memcpy(void *to, const void *from, size_t size_bytes) {
    return memcpy(to, from, size_bytes);
}

EXPORTED void *__memprof_memmove(void *to, const void *from, size_t size_bytes) {
    return memmove(to, from, size_bytes);
}

EXPORTED void *__memprof_memset(void *to, int byte, size_t size_bytes) {
    return memset(to, byte, size_bytes);
}

/* Without a runtime there is no profile to write. */
EXPORTED int __memprof_profile_dump(void) {
    return 0;
}

static void do_nothing(void) {}

#define IGNORED(name) extern EXPORTED __attribute__((alias("do_nothing"))) void name(void)
IGNORED(__memprof_count_lanes_v1);
IGNORED(__memprof_version_mismatch_check_v1);
IGNORED(__memprof_hist_load);
IGNORED(__memprof_hist_store);
IGNORED(__memprof_load);
IGNORED(__memprof_store);
IGNORED(__memprof_record_access);
IGNORED(__memprof_record_access_range);
