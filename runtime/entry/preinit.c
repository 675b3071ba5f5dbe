/* An object of its own, which the driver links first: the program's own .preinit_array entries and
 * ifunc resolvers may run instrumented code, so they must come later. */
#include "counters/early_shadow.h"

typedef void initializer(int argument_count, char **arguments, char **environment);
EXPORTED initializer __memprof_preinit;

static void start(int argument_count, char **arguments, char **environment) {
    __memprof_preinit(argument_count, arguments, environment);
    early_shadow_take_back();
}

/* Not every linker puts the resolver below first, so the pass makes each resolver call this. */
EXPORTED void __memprof_enter_resolver_v1(void) {
    early_shadow_lend();
}

__attribute__((used)) static initializer *resolve_start(void) {
    early_shadow_lend();
    return start;
}

/* lld resolves global symbols before local ones, in the order in which it meets them. */
EXPORTED __attribute__((ifunc("resolve_start"))) initializer __memprof_start_program;

__attribute__((section(".preinit_array"), used)) static initializer *const entry =
    __memprof_start_program;
