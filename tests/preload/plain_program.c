// The program of plain-program.sh.
#include "test.h"

ALLOCATOR(kept)
ALLOCATOR(spike)

#ifdef OWN_MALLOC
void *__libc_malloc(size_t size);

void *malloc(size_t size) {
    return __libc_malloc(size);
}
#endif

NAMED void outer(size_t size) {
    touch(kept(size), 5);
}

int main(void) {
#ifdef TAKES_ADDRESS
    OPAQUE((char *)malloc);
#endif
    outer(100);
    outer(200);
    char *line = NULL;
    size_t capacity = 0;
    getdelim(&line, &capacity, '\n', fopen("/dev/null", "r"));
    char *large = spike(20000000);
    usleep(20000);
    free(large);
}
