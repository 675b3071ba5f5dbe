// Growing or shrinking a block copies a bounded share of it, and makes no untouched page resident.
// RUN: memprof-clang -fmemprof-layout -O1 -I"$tests/support" "$source" -o app && run_quietly ./app
// RUN: (ulimit -v 1000000 && run_quietly ./app limited)
// RUN: memprof-clang -fmemprof-layout -O1 -I"$tests/support" "$source" -lmimalloc -DMIMALLOC -o app
// RUN: run_quietly ./app
#include "hints.h"

#include <malloc.h>
#include <memprof/memprof.h>
#include <sys/mman.h>
#include <sys/resource.h>

#define MIB ((size_t)1 << 20)

void mi_free(void *block);

static long page_faults(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_minflt;
}

/* Counts the bytes that each move would have copied. Every step has another hint. */
static void resize_in_steps(size_t top, size_t step) {
    char *block = NULL;
    size_t moved = 0, size = 0;
    for (size_t turn = 0, turns = top / step; turn < 2 * turns - 1; turn++) {
        use_heap((unsigned)(turn % HEAP_COUNT));
        size_t kept = turn < turns ? size : size - step;
        size = turn < turns ? size + step : size - step;
        uintptr_t old = (uintptr_t)block;
        block = OPAQUE((char *)realloc(block, size));
        REQUIRE(block && (!kept || (block[0] == 7 && block[kept - 1] == 9)));
        moved += (uintptr_t)block != old ? kept : 0;
        block[0] = 7;
        block[size - 1] = 9;
    }
    REQUIRE(moved < 12 * top);
    free(block);
}

static void resize_untouched(size_t size, size_t alignment) {
    long before = resident_kib();
    char *block = OPAQUE((char *)(alignment ? memalign(alignment, size) : calloc(size, 1)));
    block[size / 2] = 5;
    block = OPAQUE((char *)realloc(block, 2 * size));
    block = OPAQUE((char *)reallocarray(block, 3, size / 4));
    REQUIRE(block[size / 2] == 5 && (alignment || (!block[0] && !block[size / 2 + 1])));
    REQUIRE(resident_kib() < before + 3 * 1024);
    free(block);
}

/* Zeros must be copied, and made, also where a block reuses written pages. */
static void reuse_written(size_t size) {
    for (int round = 0; round < 3; round++) {
        char *block = OPAQUE((char *)calloc(size, 1));
        free(OPAQUE(memset(OPAQUE(malloc(2 * size)), 1, 2 * size)));
        block = OPAQUE((char *)realloc(block, 2 * size));
        REQUIRE(!memchr(block, 1, size));
        free(OPAQUE(memset(block, 1, 2 * size)));
        free(OPAQUE(memset(OPAQUE(malloc(size)), 1, size)));
    }
}

/* Under a limit, nearly all of the address space stays the program's. */
static int fill_address_space(void) {
    touch(malloc(10), 1);
    char *block = OPAQUE((char *)malloc(750 * MIB));
    return !block || !OPAQUE(realloc(block, 800 * MIB));
}

int main(int argument_count, char **arguments) {
    if (argument_count > 1 && !strcmp(arguments[1], "limited"))
        return fill_address_space();
    use_heap(COLD);
    resize_untouched(6 * MIB, 0);
#ifdef MIMALLOC /* a program that links it may give it any block */
    mi_free(OPAQUE(malloc(40 * MIB)));
#else
    long faults = page_faults();
    resize_untouched(1024 * MIB, 0);
    resize_untouched(1024 * MIB, 4096);
    resize_untouched(1024 * MIB, 2 * MIB);
    REQUIRE(page_faults() < faults + 200);
    free(OPAQUE(malloc(15 * MIB))); /* such sizes now come from mimalloc */
    resize_untouched(6 * MIB, 0);

    /* Advice that splits the mapping stops mremap. */
    char *block = OPAQUE((char *)malloc(32 * MIB));
    block[31 * MIB] = 3;
    REQUIRE(madvise(block + MIB, MIB, MADV_DONTFORK) == 0);
    block = OPAQUE((char *)realloc(block, 64 * MIB));
    REQUIRE(block[31 * MIB] == 3 && is_in_heap(block, COLD));
    REQUIRE(memprof_advise_cold(MADV_PAGEOUT) == 0 && block[31 * MIB] == 3);
#endif
    reuse_written(200000);
    reuse_written(3 * MIB);
    resize_in_steps(8 * MIB, 4096);
    resize_in_steps(128 * MIB, 65536);
}
