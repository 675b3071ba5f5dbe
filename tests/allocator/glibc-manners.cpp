// Failures and odd requests come out as they do under glibc and libstdc++.
// RUN: build_native -O0 -w
// RUN: build -O0 -w && same_as_native
// RUN: says stdout 'bad_alloc after 2'
// RUN: expect 'main' 'allocations>=10'
// RUN: build -O0 -w -static-libstdc++ && same_as_native
// RUN: build -O0 -w -shared -fPIC -o manners.so
// RUN: echo 'void *dlopen(), *dlsym();' >host.c
// RUN: echo 'int main() { return ((int (*)())dlsym(dlopen("./manners.so", 2), "main"))(); }' >>host.c
// RUN: memprof-clang -fmemprof-runtime -std=c11 -w host.c -o app && same_as_native
#include "test.h"

#include <exception>
#include <initializer_list>
#include <malloc.h>
#include <new>

extern "C" void *__libc_malloc(size_t size);

static void show(const char *call, void *block, size_t alignment = 1) {
    printf("%s: %s, errno %d\n", call, block ? "block" : "NULL", block ? 0 : errno);
    REQUIRE(reinterpret_cast<uintptr_t>(block) % alignment == 0);
    errno = 1234;
    free(block);
    REQUIRE(errno == 1234);
    errno = 0;
}
#define SHOW(call, ...) show(#call, call, ##__VA_ARGS__)

static int handler_calls;

template <typename Allocate> static void try_new(Allocate allocate) {
    for (bool handler_throws : {false, true}) {
        handler_calls = 0;
        if (handler_throws)
            std::set_new_handler([] { throw ++handler_calls; });
        else
            std::set_new_handler([] { ++handler_calls == 2 && std::set_new_handler(nullptr); });
        try {
            void *block = allocate();
            printf("%p after %d\n", block, handler_calls);
        } catch (const std::bad_alloc &) {
            printf("bad_alloc after %d\n", handler_calls);
        } catch (int) {
            printf("the handler's exception\n");
        }
        REQUIRE(std::uncaught_exceptions() == 0);
    }
}

int main() {
    setvbuf(stdout, nullptr, _IONBF, 0);
    errno = 0;
    for (size_t size :
         {SIZE_MAX, SIZE_MAX - 4096, SIZE_MAX / 2 + 1, size_t{1} << 47, size_t{1} << 45}) {
        SHOW(malloc(size));
        SHOW(calloc(size, 1));
        SHOW(calloc(size, size));
        SHOW(memalign(1 << 20, size));
        SHOW(pvalloc(size));
        char *kept = strdup("kept");
        SHOW(realloc(kept, size));
        SHOW(reallocarray(kept, size, size));
        puts(kept);
        try_new([=] { return operator new(size); });
        try_new([=] { return operator new[](size, std::nothrow); });
    }
    try_new([] { return operator new[](size_t{1} << 50, std::align_val_t{128}); });
    try_new([] { return operator new(size_t{1} << 50, std::align_val_t{128}, std::nothrow); });

    for (size_t alignment : {size_t{0}, size_t{1}, size_t{3}, size_t{4}, size_t{24}, size_t{100},
                             size_t{4096}, size_t{1} << 26, size_t{1} << 62, SIZE_MAX}) {
        SHOW(memalign(alignment, 10), alignment == 100 ? 128 : 1);
        SHOW(aligned_alloc(alignment, 10));
        void *block = nullptr;
        printf("posix_memalign: %d\n", posix_memalign(&block, alignment, 0));
        free(block);
        errno = 0;
    }
    SHOW(malloc(0), 16);
    SHOW(calloc(0, 0));
    SHOW(realloc(nullptr, 0));
    SHOW(realloc(malloc(5), 0));
    SHOW(malloc(100 << 20));
    REQUIRE(malloc(0) != malloc(0) && malloc_usable_size(nullptr) == 0);
    for (size_t size : {1U, 100U, 200000U, 5000000U}) {
        char *block = static_cast<char *>(malloc(size));
        REQUIRE(malloc_usable_size(block) >= size);
        free(memset(block, 1, malloc_usable_size(block)));
        for (int round = 0; round < 3; round++) {
            block = static_cast<char *>(calloc(size, 1));
            REQUIRE(!memchr(block, 1, size));
            free(memset(block, 1, size));
        }
        // A block of glibc's own.
        block = strcpy(static_cast<char *>(__libc_malloc(size + 4)), "text");
        REQUIRE(malloc_usable_size(block) >= size);
        block = static_cast<char *>(realloc(block, 2 * size + 4));
        puts(block);
        SHOW(block);
    }
    return 0;
}
