#include "test.h"

extern "C" char *from_library(size_t size);

int main() {
    char *block = from_library(80);
    touch(block, 4);
    free(block);
}
