/* contexts DIGITS: allocates once from each of 10^DIGITS call stacks. */
#include <stdio.h>
#include <stdlib.h>

static unsigned long total;

static __attribute__((noinline)) void branch(int depth, size_t size_bytes) {
    if (depth == 0) {
        volatile char *block = malloc(size_bytes);
        block[0] = (char)size_bytes;
        total += (unsigned char)block[0];
        free((char *)block);
        return;
    }
    branch(depth - 1, size_bytes + 1);
    branch(depth - 1, size_bytes + 9);
    branch(depth - 1, size_bytes + 17);
    branch(depth - 1, size_bytes + 25);
    branch(depth - 1, size_bytes + 33);
    branch(depth - 1, size_bytes + 41);
    branch(depth - 1, size_bytes + 49);
    branch(depth - 1, size_bytes + 57);
    branch(depth - 1, size_bytes + 65);
    branch(depth - 1, size_bytes + 73);
}

int main(int argument_count, char **arguments) {
    branch(argument_count > 1 ? (int)strtol(arguments[1], NULL, 10) : 6, 1);
    printf("%lu\n", total);
}
