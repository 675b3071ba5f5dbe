// The program behind the sample profiles in this folder, built with -O1 and run with
// malloc_context_size=3. The samples must never be made again: they stand for users' old files.
#include <cstdlib>

static void touch(char *block, int count) {
    for (int done = 0; done < count; done++)
        *(volatile char *)block = 1;
}

template <int size> static inline __attribute__((always_inline)) char *inlined() {
    return new char[size];
}

__attribute__((noinline)) void cold() {
    touch(inlined<4096>(), 2);
}

__attribute__((noinline)) void hot(size_t size) {
    char *block = (char *)malloc(size);
    touch(block, 50000);
    free(block);
}

int main(int count, char **) {
    cold();
    for (int round = 0; round < 2 + count; round++)
        hot(16 << round);
}
