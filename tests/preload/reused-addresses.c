// The program's allocator may hand out the very address of a large block that we have unmapped.
// RUN: build_native -O1 -DLIBRARY -fPIC -shared -o libplaced.so && build_native -O1 ./libplaced.so
// RUN: run_quietly LD_PRELOAD="$preload" MEMPROF_OPTIONS=sample_interval=1M:sample_seed=1 ./native
// RUN: says stdout '^freed by its allocator$'
#include "test.h"

#include <sys/mman.h>

extern void *next_place;

#ifdef LIBRARY
void *next_place;
void *__libc_malloc(size_t), __libc_free(void *);

void *malloc(size_t size) {
    if (size != 3)
        return __libc_malloc(size);
    return mmap(next_place, size, PROT_READ | PROT_WRITE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
}

void free(void *block) {
    if (block && block == next_place)
        puts("freed by its allocator");
    else
        __libc_free(block);
}
#else
int main(void) {
    void *large = OPAQUE(malloc(100 << 20));
    next_place = large;
    free(large);
    void *small = OPAQUE(malloc(3));
    REQUIRE(small == next_place);
    free(small);
}
#endif
