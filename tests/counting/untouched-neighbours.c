// No count leaks into a neighbour, or into the next block at the same address, at any size.
// ALSO-ON: aarch64, with each page size
// RUN: build -O2 && run_quietly ./app
// RUN: read -r sizes <stdout
// RUN: expect neighbour allocations=$((8 * sizes)) accesses=0
// RUN: expect reused allocations=$((4 * sizes)) accesses=0
// RUN: expect touched allocations=$((4 * sizes)) least_accesses=12 most_accesses=12
#include "test.h"

ALLOCATOR(neighbour)
ALLOCATOR(touched)
ALLOCATOR(reused)

static int sizes;

static void try_size(size_t size) {
    char *blocks[12];
    for (int index = 0; index < 12; index++)
        blocks[index] = index % 3 == 1 ? touched(size) : neighbour(size);
    for (int index = 1; index < 12; index += 3) {
        touch(blocks[index], 3);
        touch(blocks[index] + size / 2, 4);
        touch(blocks[index] + size - 1, 5);
        free(blocks[index]);
        blocks[index] = reused(size);
    }
    for (int index = 0; index < 12; index++)
        free(blocks[index]);
    sizes++;
}

int main(void) {
    for (size_t size = 1; size <= 640; size++)
        try_size(size);
    // Around every size class, and on into large blocks.
    for (size_t step = 128; step <= 8 << 20; step *= 2)
        for (size_t size = 5 * step; size <= 8 * step; size += step)
            for (size_t near = size - 1; near <= size + 1; near++)
                try_size(near);
    printf("%d\n", sizes);
}
