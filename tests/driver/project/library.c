#include "test.h"

__attribute__((visibility("default"))) NAMED char *from_library(size_t size) {
    char *block = malloc(size);
    touch(block, 3);
    return memset(block, 1, size);
}
