// A cycle with two ways in repeats its accesses within one iteration of the counted loop around it.
// RUN: exact() { expect block accesses=$((10 * 5 * 2 - 5)); }
// RUN: for level in -O0 -O1 -O2 -Os; do build $level && run_quietly ./app && exact || exit; done
#include "test.h"

ALLOCATOR(block)

// Each round makes `steps` stores at `second`, and as many at `first`, but one fewer if it is odd.
NAMED void alternate(char *bytes, unsigned rounds, unsigned steps) {
    for (unsigned round = 0; round < rounds; round++) {
        unsigned left = steps;
        if (round & 1)
            goto second;
    first:
        bytes[left & 7] = 1;
    second:
        bytes[(left * 3) & 15] = 2;
        if (--left)
            goto first;
    }
}

int main(void) {
    alternate(block(16), OPAQUE(10), OPAQUE(5));
}
