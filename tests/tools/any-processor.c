// This machine's memprof reports on a profile from either processor: a fork, a large block, a block
// from libc, and one from a handler that interrupts a leaf function.
// ALSO-ON: aarch64, with each page size
// RUN: build -O2 && run_quietly ./app
// RUN: report memprof.profraw.* && never_says stderr .
// RUN: json_is '[1,1000007,1000000]' 'of("busy") | [.allocations, .accesses, .child_accesses]'
// RUN: json_is '[3,0]' '[of("large") | .accesses] | sort | reverse'
// RUN: json_is true \
// RUN:     'any(.contexts[]; .bytes <= 8 and (.frames[0].module | test("libc.so")) and (names | test("<main<")))'
// RUN: json_is true 'of("in_handler") | names | test("<on_alarm<.*<spin<main")'
// RUN: memprof export --format llvm-yaml -o yaml memprof.profraw.* && llvm-profdata-22 merge yaml -o indexed
// RUN: build -O2 -fmemprof-fields && run_quietly ./app
// RUN: fields_are pair 'first@0=0/0 second@4=0/1'
#include "test.h"

#include <signal.h>
#include <sys/wait.h>

ALLOCATOR(busy)
ALLOCATOR(large)
ALLOCATOR(in_handler)

struct pair {
    int first, second;
};

static volatile bool has_rung;

NAMED void on_alarm(int number) {
    has_rung = in_handler((size_t)number);
}

NAMED void spin(void) {
    while (!has_rung) {
    }
}

int main(void) {
    char *block = busy(64), *text;
    touch(block, 7);
    char *first = large(3000000);
    touch(first + 2999999, 3);
    free(first);
    large(3000000);
    struct pair *pair = malloc(sizeof *pair);
    touch(&pair->second, 1);
    REQUIRE(asprintf(&text, "%d", getpid()) > 0);
    signal(SIGALRM, on_alarm);
    ualarm(200000, 0);
    spin();
    if (fork() == 0)
        touch(block, 1000000);
    wait(NULL);
}
