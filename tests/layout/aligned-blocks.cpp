// Every aligned function gives its alignment, in every heap.
// RUN: memprof-clang++ -fmemprof-layout "${target[@]}" -O1 -I"$tests/support" "$source" -o app && run_quietly ./app
// ALSO-ON: aarch64, with each page size
#include "hints.h"

#include <initializer_list>
#include <malloc.h>
#include <new>

static void *with_posix_memalign(size_t alignment, size_t size) {
    void *block = nullptr;
    REQUIRE(posix_memalign(&block, alignment, size) == 0);
    return block;
}

static void *with_new(size_t alignment, size_t size) {
    return operator new(size, std::align_val_t{alignment});
}

static void *with_array_new(size_t alignment, size_t size) {
    return operator new[](size, std::align_val_t{alignment}, std::nothrow);
}

static void *(*const functions[])(size_t, size_t) = {memalign, aligned_alloc, with_posix_memalign,
                                                     with_new, with_array_new};

static void check(void *(*allocate)(size_t, size_t), size_t alignment, size_t size, unsigned heap) {
    char *blocks[5];
    for (char *&block : blocks) {
        block = OPAQUE((char *)allocate(alignment, size));
        REQUIRE(block && (uintptr_t)block % (alignment < 16 ? 16 : alignment) == 0);
        size_t usable = malloc_usable_size(block);
        REQUIRE(usable >= size && usable > 0 && is_in_heap(block, heap));
        block[0] = block[usable - 1] = 1;
    }
    for (char *block : blocks)
        free(block);
}

int main() {
    const size_t page = (size_t)getpagesize();
    for (unsigned heap = 0; heap < HEAP_COUNT; heap++) {
        use_heap(heap);
        for (size_t size : {0U, 1U, 24U, 96U, 256U, 512U, 768U, 1024U, 4096U, 70000U, 3000000U}) {
            for (size_t alignment = 8; alignment <= 64 << 20;
                 alignment *= alignment < 1 << 17 ? 2 : 8)
                for (auto allocate : functions)
                    check(allocate, alignment, size, heap);
            check([](size_t, size_t bytes) { return valloc(bytes); }, page, size, heap);
            check([](size_t, size_t bytes) { return pvalloc(bytes); }, page, size, heap);
            check([](size_t, size_t bytes) { return malloc(bytes); }, 16, size, heap);
        }
    }

    // Such blocks must not take one of the process's 65,530 mappings each.
    long before = mapping_count();
    for (int count = 0; count < 3000; count++)
        touch(memalign(128 << 10, 100), 1);
    REQUIRE(mapping_count() < before + 100);
}
