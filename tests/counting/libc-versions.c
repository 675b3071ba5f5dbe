// Each call behaves as the version of the function that the program asked for, and is counted.
// The counts of the calls that an older glibc lacks are made up for by touch().
// RUN: counted() { \
// RUN:     expect 'holding<number' accesses=$((8 * 1)) && \
// RUN:     expect 'holding<bounded' accesses=$((3 + 1 + 1 + 2)) && \
// RUN:     expect 'holding<printed' accesses=2; \
// RUN: }
// RUN: for flags in -O0 '-O2 -D_FORTIFY_SOURCE=2'; do \
// RUN:     build_native $flags -fno-builtin; \
// RUN:     build $flags -fno-builtin; \
// RUN:     same_as_native; \
// RUN:     counted; \
// RUN: done
// RUN: build -O1 -fno-builtin -fPIC -shared -Dmain=work -o part.so
// RUN: echo 'int work(void); int main(void) { return work(); }' >host.c
// RUN: clang host.c ./part.so -o host
// RUN: run_quietly LD_PRELOAD="$preload" ./host && diff stdout native.stdout
// RUN: counted
#include "test.h"

#include <fcntl.h>
#include <sys/syscall.h>

// The kernel fills the block, so that is not counted.
static inline __attribute__((always_inline)) char *holding(const char *text, size_t size_bytes) {
    char *block = calloc(1, 32);
    int ends[2];
    REQUIRE(pipe(ends) == 0);
    syscall(SYS_write, ends[1], text, size_bytes);
    syscall(SYS_read, ends[0], block, size_bytes);
    return block;
}

NAMED char *number(void) {
    return holding("0b101", 5);
}

// What a program gets that was compiled for C17 or before.
long old_strtol(const char *text, char **rest, int base) __asm__("strtol");
long long old_strtoll(const char *text, char **rest, int base) __asm__("strtoll");
unsigned long old_strtoul(const char *text, char **rest, int base) __asm__("strtoul");
unsigned long long old_strtoull(const char *text, char **rest, int base) __asm__("strtoull");

#define PARSE(function) printf("%ld\n", (long)function(number(), NULL, 0))

NAMED void bounded(void) {
    char *to = holding("", 0);
#if __GLIBC_PREREQ(2, 38)
    size_t size_bytes = OPAQUE((size_t)20);
    printf("%zu\n", strlcpy(to, "more than the twenty bytes", size_bytes)); // writes 20
    printf("%zu\n", strlcpy(to, "short", size_bytes));                      // writes 6
    printf("%zu\n", strlcat(to, " and longer than fits", size_bytes));      // reads 5, writes 15
    syscall(SYS_write, STDOUT_FILENO, to, 32);
#else
    touch(to, 7);
#endif
}

NAMED void printed(void) {
    char *text = holding("ten bytes", 9);
#if __GLIBC_PREREQ(2, 38)
    printf(OPAQUE("%b %w64d %wf8u %s\n"), 5, 6L, 7, text);
#else
    printf(OPAQUE("%b %s\n"), 5, text);
#endif
}

// Only the plain call reaches the program's own function.
ssize_t __read_chk(int fd, void *to, size_t size_bytes, size_t capacity_bytes);
ssize_t own_read(int fd, void *to, size_t size_bytes) __asm__("read");
ssize_t own_read(int fd, void *to, size_t size_bytes) {
    return __read_chk(fd, to, size_bytes, size_bytes) + 100;
}

int main(void) {
    PARSE(strtol), PARSE(strtoll), PARSE(strtoul), PARSE(strtoull);
    PARSE(old_strtol), PARSE(old_strtoll), PARSE(old_strtoul), PARSE(old_strtoull);
    bounded();
    printed();
    char text[3];
    printf("%zd\n", own_read(open("/dev/zero", O_RDONLY), text, 3));
    return 0;
}
