// Blocks that libc and libstdc++ allocate for the program keep every caller, and no frame of the
// runtime's shows between them.
// RUN: build -O2 && run_quietly ./app
// RUN: for caller in reads_line formats opens reserves sorts; do \
// RUN:     expect ".*<$caller<outer<main" 'allocations>=1'; \
// RUN: done
// RUN: llvm-nm "$build/lib/memprof/memprof-runtime.o" | sed -n 's/.* t \([a-z_]*\)$/\1/p' >runtime.functions
// RUN: says runtime.functions . && expect "(.*<)?($(paste -sd'|' runtime.functions))" contexts=0
// RUN: expect '.*<formats' 'contexts>=1' && expect '.*vasprintf<asprintf' contexts=0
// RUN: expect '.*<reads_line' accesses=$((1 + 2 * 1)) && expect '.*<outer<main' cut=0
#include "test.h"

#include <string>

NAMED void reads_line() {
    char *line = nullptr;
    size_t capacity = 0;
    static char text[] = "line\n";
    FILE *file = fmemopen(text, 5, "r");
    REQUIRE(getline(&line, &capacity, file) == 5);
    touch(line, 2);
}

NAMED void formats() {
    char *text;
    REQUIRE(asprintf(&text, "%d", OPAQUE(5)) == 1);
}

NAMED void opens() {
    REQUIRE(fclose(fopen("/dev/null", "r")) == 0);
}

NAMED void reserves() {
    std::string text;
    text.reserve(OPAQUE(1000U));
    OPAQUE(text.data());
}

NAMED void sorts() {
    static long numbers[1000];
    qsort(numbers, 1000, sizeof *numbers, [](const void *, const void *) { return 0; });
}

NAMED void outer() {
    reads_line();
    formats();
    opens();
    reserves();
    sorts();
}

int main() {
    outer();
}
