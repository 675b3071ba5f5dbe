// Every field of a MIB, for blocks whose lives are known.
// RUN: build -O2 && run_quietly ./app
// RUN: expect mixed contexts=1 allocations=3 bytes=1300 least_bytes=100 most_bytes=1000
// RUN: expect mixed accesses=65 least_accesses=5 most_accesses=50 density=55 overlaps=2
// RUN: expect mixed live_blocks=0 migrated=0 same_allocation_cpu=2 same_free_cpu=2 temporary=1
// RUN: read -r least most <stdout
// RUN: expect slow "least_lifetime_ms>=$least" "most_lifetime_ms<=$most" density=100000
// RUN: expect slow "lifetime_density>=$((100000000 / most))" "lifetime_density<=$((100000000 / least))"
// RUN: expect slow "byte_ms>=$((10 * least))" "byte_ms<=$((10 * most))"
// RUN: expect migrant allocations=2 migrated=2 overlaps=1
// RUN: expect leaked allocations=2 live_blocks=2 live_bytes=3000100 accesses=7 migrated=0 temporary=0
// RUN: expect 'main' allocations=1 bytes=1
#include "processors.h"

#include <time.h>

ALLOCATOR(mixed)
ALLOCATOR(slow)
ALLOCATOR(migrant)
ALLOCATOR(leaked)

static long now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

int main(void) {
    move_to_processor(0);
    static const int sizes[] = {100, 1000, 200}, accesses[] = {50, 5, 10};
    char *blocks[3];
    for (int index = 0; index < OPAQUE(3); index++)
        touch(blocks[index] = mixed((size_t)sizes[index]), accesses[index]);
    for (int index = 0; index < 3; index++)
        free(blocks[index]);

    long before = now_ms();
    char *block = slow(10);
    touch(block, 10000);
    usleep(60000);
    free(block);
    long elapsed = now_ms() - before;

    for (int index = 0; index < OPAQUE(2); index++)
        blocks[index] = migrant(8);
    touch(leaked(100), 3);
    touch(leaked(3000000) + 2999999, 4);
    move_to_processor(1);
    free(blocks[0]);
    free(blocks[1]);
    free(OPAQUE((char *)malloc(0)));
    printf("59 %ld\n", elapsed + 2);
}
