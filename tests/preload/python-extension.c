// An instrumented library in a plain host gets its accesses counted, libc's calls among them, and
// the host's own memory is not called cold.
// RUN: script='import ctypes; data = bytearray(9000000); ctypes.CDLL("./part.so").work()'
// RUN: for flags in '' '-Wl,-z,now,-z,relro -fno-plt' '-fno-memprof-runtime -fmemory-profile'; do \
// RUN:     build -O2 -fno-builtin -fPIC -shared $flags -o part.so; \
// RUN:     run memprof run -o saved -- /usr/bin/python3 -c "$script"; \
// RUN:     report saved; \
// RUN:     json_is '[100015,"hot"]' 'of("busy") | [.accesses, .class]'; \
// RUN:     json_is '["idle"]' '[.contexts[] | select(.class == "cold") | .frames[0].function]'; \
// RUN: done
// RUN: report --by untouched saved && json_is '"unmeasured"' '.contexts[] | select(.bytes == 9000001) | .class'
#include "cold.h"

ALLOCATOR(busy)
ALLOCATOR(idle)

void work(void) {
    char *block = busy(80);
    idle(100000);
    touch(block, 100000);
    memset(block, 'x', 79);
    memcpy(block + 32, "", 1);
    OPAQUE(strlen(block + 1));
    free(block);
    hold_for_half_the_run();
}
