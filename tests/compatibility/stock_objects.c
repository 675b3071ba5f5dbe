// The program of stock-objects.sh.
#include "test.h"

#include <sys/wait.h>

ALLOCATOR(freed)
ALLOCATOR(live)
ALLOCATOR(neighbour)

int main(int argument_count, char **arguments) {
    (void)arguments;
    char *block = freed(32);
    neighbour(32);
    memset(block, 1, (size_t)OPAQUE(32));
    touch(block, 1000);
    touch(block + 17, 4);
    free(OPAQUE(block));
    touch(live(16) + 8, 6);
    if (argument_count > 1 && fork() > 0) // the child has filled no counter
        wait(NULL);
}
