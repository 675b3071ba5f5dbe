// An ended thread leaves nothing behind: no memory, and no mapping.
// RUN: build -O2 && run_quietly ./app
// RUN: expect 'block<work' allocations=$((2100 * 600 + 100 * 5000)) live_blocks=0
#include "test.h"

#include <pthread.h>

ALLOCATOR(block)

NAMED void *work(void *is_busy) {
    char *blocks[600];
    for (size_t index = 0; index < 600; index++)
        touch(blocks[index] = block(1 + index % 30 * 100), 1);
    for (size_t index = 0; index < 600; index++)
        free(blocks[index]);
    for (int round = 0; is_busy && round < 5000; round++)
        free(block(8));
    return NULL;
}

static long mapped_kib(void) {
    long pages = 0;
    FILE *file = fopen("/proc/self/statm", "r");
    REQUIRE(file && fscanf(file, "%ld", &pages) == 1 && fclose(file) == 0);
    return pages * getpagesize() / 1024;
}

int main(void) {
    long resident = 0, mapped = 0;
    for (int round = 0; round < 2100; round++) {
        pthread_t thread;
        REQUIRE(pthread_create(&thread, NULL, work, round % 21 ? NULL : &thread) == 0);
        pthread_join(thread, NULL);
        if (round == 100) {
            resident = resident_kib();
            mapped = mapped_kib();
        }
    }
    REQUIRE(resident_kib() < resident + 1024 && mapped_kib() < mapped + 1024);
}
