// The program around the released code. It is compiled anew, and counts nothing itself.
#include "placement.h"

void use_account(long rounds, size_t length_bytes, unsigned char lanes);
void *open_account(void);
int place_blocks(void **blocks, int advice);

int main(void) {
#ifdef PLANNED
    void *blocks[3];
    int status = place_blocks(blocks, -1); // only the layout library can refuse this advice
    printf("%s %s %s %d\n", heap_of(blocks[0]), heap_of(blocks[1]), heap_of(blocks[2]), status);
#else
    use_account(100, 16, 0xd);
    open_account(); // without a label or an access
    puts("done");
#endif
}
