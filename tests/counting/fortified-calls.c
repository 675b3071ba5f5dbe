// The forms that _FORTIFY_SOURCE substitutes count as the plain calls do, and still catch
// overflows.
// RUN: build -O2 -D_FORTIFY_SOURCE=2 -c -o app.o && test "$(llvm-nm app.o | grep -c '_chk$')" -ge 10
// RUN: build -O2 -D_FORTIFY_SOURCE=2 && run_quietly ./app
// RUN: expect filled accesses=$((6 * 3 + 2 * 2 + 1 + 4 + 3 + 3 + 2 + 1 + 2))
// RUN: build_native -O2 -D_FORTIFY_SOURCE=2 && same_as_native too much
// RUN: says stderr 'buffer overflow'
#include "test.h"

#include <fcntl.h>

static inline __attribute__((always_inline)) char *filled(void) {
    return calloc(1, 24);
}

#define USE(call)                                                                                  \
    do {                                                                                           \
        char *to = filled();                                                                       \
        REQUIRE((long)(call) != -1);                                                               \
        OPAQUE(to);                                                                                \
    } while (0)

int main(int count, char **arguments) {
    (void)arguments;
    size_t size = 23 + (size_t)count;
    const char *text = OPAQUE("nine long and some more than that") + 24;
    int zeros = open("/dev/zero", O_RDONLY);
    USE(memcpy(to, text - 24, size));
    USE(memmove(to, text - 24, size));
    USE(mempcpy(to, text - 24, size));
    USE(memset(to, 1, size));
    USE(strncpy(to, text, size));
    USE(read(zeros, to, size));
    USE(strcpy(to, text));
    USE(stpcpy(to, text));
    USE(strncat(to, text, size - 22));
    USE(strcat(strcat(to, text + 8), text));
    USE(fread(to, 1, size, fdopen(zeros, "r")));
    USE(fgets(to, (int)size, fmemopen((char *)text - 24, 30, "r")));
    USE(sprintf(to, "%s!", text));
    USE(snprintf(to, size, "%d", count));
    USE(sprintf(to, "%09d", count));
}
