/* For the test programs. */
#ifndef MEMPROF_TESTS_TEST_H
#define MEMPROF_TESTS_TEST_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __cplusplus
#define NAMED extern "C" __attribute__((noinline))
#else
#define NAMED __attribute__((noinline))
#endif

#define REQUIRE(condition)                                                                         \
    ((condition)                                                                                   \
         ? (void)0                                                                                 \
         : (fprintf(stderr, "%s:%d: not so: %s\n", __FILE__, __LINE__, #condition), _exit(99)))

/* Hides a value from the optimiser, which must then keep the block that it points to. */
#define OPAQUE(value)                                                                              \
    __extension__({                                                                                \
        __typeof__((value) + 0) hidden = (value);                                                  \
        __asm__ volatile("" : "+r"(hidden) : : "memory");                                          \
        hidden;                                                                                    \
    })

/* Defines a function that allocates, to give its blocks a context that a test can name. */
#define ALLOCATOR(name)                                                                            \
    NAMED char *name(size_t size) {                                                                \
        return OPAQUE((char *)malloc(size));                                                       \
    }

/* Exactly `count` accesses at any optimisation level. */
static inline void touch(void *address, long count) {
    for (long done = 0; done < count; done++)
        *(volatile char *)address = 1;
}

static inline long mapping_count(void) {
    long count = 0;
    FILE *file = fopen("/proc/self/maps", "r");
    REQUIRE(file);
    for (int byte; (byte = getc(file)) != EOF;)
        count += byte == '\n';
    fclose(file);
    return count;
}

static inline long resident_kib(void) {
    long pages = 0;
    FILE *file = fopen("/proc/self/statm", "r");
    REQUIRE(file && fscanf(file, "%*d %ld", &pages) == 1);
    fclose(file);
    return pages * getpagesize() / 1024;
}

#endif
