/* An object of its own, which the driver links first: the program's own .preinit_array entries may
 * be instrumented, so they must come later. */
typedef void initializer(int argument_count, char **arguments, char **environment);
__attribute__((visibility("default"))) initializer __memprof_preinit;

__attribute__((section(".preinit_array"), used)) static initializer *const entry =
    __memprof_preinit;
