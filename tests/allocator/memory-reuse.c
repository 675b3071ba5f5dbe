// Memory is reused across sizes and threads, and goes back to the system.
// RUN: build -O2 && run_quietly ./app sizes
// RUN: run_quietly ./app large
// RUN: run_quietly ./app growth
// RUN: run_quietly ./app small
// RUN: run_quietly ./app threads && expect 'block<produce' allocations=2000000 live_blocks=0 accesses=4000000
#include "test.h"

#include <pthread.h>

enum { MIB = 1024, BATCH = 50000 };

ALLOCATOR(block)

static char *blocks[1 << 20];

static void fill_and_free(size_t size, size_t total) {
    for (size_t index = 0; index < total / size; index++)
        memset(blocks[index] = block(size), 1, size);
    REQUIRE(resident_kib() < 128 * MIB);
    for (size_t index = 0; index < total / size; index++)
        free(blocks[index]);
}

static void *produce(void *unused) {
    for (int index = 0; index < BATCH; index++)
        touch(blocks[index] = block(200), 1);
    return unused;
}

static void *consume(void *unused) {
    for (int index = 0; index < BATCH; index++) {
        touch(blocks[index], 1);
        free(blocks[index]);
    }
    return unused;
}

int main(int count, char **arguments) {
    REQUIRE(count == 2);
    if (!strcmp(arguments[1], "sizes")) {
        for (size_t size = 64; size <= 64 << 20; size = size * 5 / 2)
            fill_and_free(size, 64 << 20);
    } else if (!strcmp(arguments[1], "large")) {
        for (size_t size = 1 << 20; size <= 64 << 20; size *= 64) {
            fill_and_free(size, 64 << 20);
            REQUIRE(resident_kib() < 16 * MIB);
        }
    } else if (!strcmp(arguments[1], "small")) {
        for (size_t size = 250; size <= 25000; size *= 100) {
            for (size_t index = 0; index < (200 << 20) / size; index++)
                memset(blocks[index] = block(size), 1, size);
            for (size_t index = 0; index < (200 << 20) / size; index++)
                free(blocks[index]);
            REQUIRE(resident_kib() < 90 * MIB);
        }
    } else if (!strcmp(arguments[1], "growth")) {
        char *buffer = NULL;
        int moves = 0;
        for (size_t size = 4096; size <= 32 << 20; size += 4096) {
            uintptr_t before = (uintptr_t)buffer;
            buffer = realloc(buffer, size);
            moves += (uintptr_t)buffer != before;
        }
        REQUIRE(moves < 100);
    } else {
        for (int round = 0; round < 80; round++) {
            pthread_t thread;
            REQUIRE(pthread_create(&thread, NULL, round % 2 ? consume : produce, NULL) == 0);
            pthread_join(thread, NULL);
        }
        REQUIRE(resident_kib() < 32 * MIB);
    }
}
