// The source of planned*.s, with the plan in planned.layout.
#include <memprof/memprof.h>

void *malloc(size_t size_bytes);

__attribute__((noinline)) static void *wrapper(size_t size_bytes) {
    void *volatile block = malloc(size_bytes);
    return block;
}

int place_blocks(void **blocks, int advice) {
    blocks[0] = wrapper(100);
    blocks[1] = wrapper(200);
    blocks[2] = wrapper(300);
    return memprof_advise_cold(advice);
}
