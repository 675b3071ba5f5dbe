// Code that runs before constructors does not find the shadow missing.
// RUN: build -O0 && run_quietly ./app one && expect early accesses=2
#include "test.h"

ALLOCATOR(early)

static int answer = 42;
static int *pointer = &answer;

static int implementation(void) {
    return 0;
}

__attribute__((used)) static int (*resolve(void))(void) {
    return *pointer == 42 ? implementation : NULL;
}
int indirect(void) __attribute__((ifunc("resolve")));

static void before_everything(int count, char **arguments) {
    REQUIRE(count == 2 && arguments[1][0] == 'o');
    touch(early(10), 2);
}
__attribute__((section(".preinit_array"), used)) static void (*entry)(int,
                                                                      char **) = before_everything;

int main(void) {
    return indirect();
}
