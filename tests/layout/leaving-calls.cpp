// An exception or a longjmp out of a hinted call leaves no hint behind, and threads have their own.
// ALSO-ON: aarch64
// RUN: echo 'memprof-layout 1' >plan
// RUN: echo 'cold throws leaving-calls.cpp +1:5 fail' >>plan
// RUN: echo 'cold catches leaving-calls.cpp +2:9 fail' >>plan
// RUN: echo 'cold jumps leaving-calls.cpp +1:5 jump' >>plan
// RUN: echo 'cold starts leaving-calls.cpp +1:5 start' >>plan
// RUN: for flags in -O0 -O2 '-O2 -fPIC'; do \
// RUN:     build_planned $flags; \
// RUN:     never_says messages .; \
// RUN:     run_quietly ./planned; \
// RUN:     check CHECK stdout; \
// RUN: done
//
// CHECK: in fail: cold
// CHECK-NEXT: after throwing: ordinary
// CHECK-NEXT: in fail: cold
// CHECK-NEXT: after catching something else: ordinary
// CHECK-NEXT: in jump: cold
// CHECK-NEXT: after jumping: ordinary
// CHECK-NEXT: in the thread: ordinary
// CHECK-NEXT: in start: cold
#include "placement.h"

#include <csetjmp>
#include <thread>

static jmp_buf landing;

static void probe(const char *when) {
    printf("%s: %s\n", when, heap_of(OPAQUE((char *)malloc(10))));
}

NAMED void fail() {
    probe("in fail");
    throw 1;
}

NAMED void jump() {
    probe("in jump");
    longjmp(landing, 1);
}

NAMED void start() {
    std::thread([] { probe("in the thread"); }).join();
    probe("in start");
}

NAMED void throws() {
    fail();
}

NAMED void catches() {
    try {
        fail();
    } catch (double) {
        abort();
    }
}

NAMED void jumps() {
    jump();
}

NAMED void starts() {
    start();
}

int main() {
    try {
        throws();
    } catch (int) {
        probe("after throwing");
    }
    try {
        catches();
    } catch (int) {
        probe("after catching something else");
    }
    if (!setjmp(landing))
        jumps();
    probe("after jumping");
    starts();
}
