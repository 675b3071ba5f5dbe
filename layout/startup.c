#include "startup.h"

#include "base/environment.h"
#include "base/glibc.h"
#include "base/messages.h"
#include "base/options.h"
#include "functions.h"
#include "heaps.h"
#include "other_allocators.h"

#include <errno.h>
#include <stdlib.h>

/* This needs no lock: there is one thread until after .preinit_array has run. */
void startup_ensure(void) {
    static bool has_begun;
    if (LIKELY(has_begun))
        return;
    has_begun = true;
    int saved_errno = errno;
    mimalloc_bypass_wrappers();
    heaps_start(mimalloc_is_before_libc());
    errno = saved_errno;
}

static void configure(int argument_count, char **arguments, char **environment) {
    (void)argument_count, (void)arguments;
    int saved_errno = errno;
    startup_ensure();
    other_allocators_redirect();
    our_shorten_deletes();
    glibc_resolve();
    messages_start();
    options_parse(environment_copy(environment, "MEMPROF_OPTIONS"), "MEMPROF_OPTIONS");
    if (options.help)
        options_print_help();
    heaps_configure(malloc == our_malloc);
    errno = saved_errno;
}

__attribute__((section(".preinit_array"), used)) static __typeof__(configure) *const entry =
    configure;

__attribute__((destructor(101))) static void finish(void) {
    if (options.print_layout)
        heaps_print_statistics();
}
