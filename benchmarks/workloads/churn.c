/* Nothing but malloc and free, twelve frames deep. */
#include "workload.h"

#include <stdio.h>

enum { DEPTH = 12, LIVE_BLOCKS = 1024 };

static unsigned char *blocks[LIVE_BLOCKS];

__attribute__((noinline)) static unsigned long churn(long count) {
    uint64_t state = 1;
    unsigned long checksum = 0;
    for (; count > 0; count--) {
        uint32_t random = next_random(&state);
        unsigned char **block = &blocks[random % LIVE_BLOCKS];
        checksum += *block ? **block : 0;
        free(*block);
        *block = malloc(16 + (random >> 10) % 240);
        **block = (unsigned char)random;
    }
    return checksum;
}

__attribute__((noinline)) static unsigned long descend(int depth, long count) {
    volatile unsigned long result = depth > 1 ? descend(depth - 1, count) : churn(count);
    return result;
}

int main(int argument_count, char **arguments) {
    printf("%lu\n", descend(DEPTH - 2, scaled(argument_count, arguments, 10000000)));
}
