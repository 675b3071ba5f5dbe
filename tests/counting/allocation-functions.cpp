// Every allocation function gives an aligned, recorded block, and every form of delete frees one.
// ALSO-ON: aarch64, with each page size
// RUN: build -O0 -std=c++17 -fsized-deallocation && run_quietly ./app
// RUN: expect c_family contexts=9 allocations=9 live_blocks=0 accesses=9
// RUN: expect cxx_family contexts=12 allocations=12 bytes=1200 live_blocks=0 accesses=12
// RUN: expect resized allocations=5 bytes=$((10 + 20 + 5000 + 900000 + 900001)) live_blocks=0
// RUN: expect resized least_accesses=2 most_accesses=2
// RUN: run MEMPROF_OPTIONS=print_terse=1 ./app && { is_emulated || check FRAME stderr; }
// FRAME: #0 0x{{[0-9a-f]+}} in calloc (
// FRAME-NEXT: #1 0x{{[0-9a-f]+}} in c_family {{.*}}allocation-functions.cpp:
// FRAME: #0 0x{{[0-9a-f]+}} in operator new[](unsigned long) (
// FRAME-NEXT: #1 0x{{[0-9a-f]+}} in cxx_family
#include "test.h"

#include <initializer_list>
#include <malloc.h>
#include <new>

static void *use(void *block, size_t alignment = 16) {
    REQUIRE(block && reinterpret_cast<uintptr_t>(block) % alignment == 0);
    touch(block, 1);
    return block;
}

NAMED void c_family() {
    free(use(calloc(10, 10)));
    free(use(reallocarray(nullptr, 10, 10)));
    free(use(memalign(1 << 20, 100), 1 << 20));
    free(use(aligned_alloc(512, 100), 512));
    free(use(valloc(100), 4096));
    free(use(pvalloc(100), 4096));
    free(use(strdup("text")));
    free(use(strndup("text", 2)));
    void *block = nullptr;
    REQUIRE(posix_memalign(&block, 65536, 100) == 0);
    free(use(block, 65536));
}

NAMED void cxx_family() {
    const std::align_val_t wide{256};
    operator delete(use(operator new(100)));
    operator delete(use(operator new(100)), 100);
    operator delete(use(operator new(100, std::nothrow)), std::nothrow);
    operator delete(use(operator new(100, wide), 256), wide);
    operator delete(use(operator new(100, wide), 256), 100, wide);
    operator delete(use(operator new(100, wide, std::nothrow), 256), wide, std::nothrow);
    operator delete[](use(operator new[](100)));
    operator delete[](use(operator new[](100)), 100);
    operator delete[](use(operator new[](100, std::nothrow)), std::nothrow);
    operator delete[](use(operator new[](100, wide), 256), wide);
    operator delete[](use(operator new[](100, wide), 256), 100, wide);
    operator delete[](use(operator new[](100, wide, std::nothrow), 256), wide, std::nothrow);
}

// Whether or not it moves, realloc ends one block and begins another, and its copy is not counted.
NAMED void resized() {
    char *block = nullptr;
    char last = 0;
    for (size_t size : {10U, 20U, 5000U, 900000U, 900001U}) {
        block = static_cast<char *>(realloc(block, size));
        char kept = block[9];
        REQUIRE(!last || kept == last);
        block[9] = ++last;
    }
    free(block);
}

int main() {
    c_family();
    cxx_family();
    resized();
}
