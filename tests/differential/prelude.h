// The fixed part of the programs that generate.c prints.
#include "test.h"

#include <csetjmp>

using word = unsigned long;

// A block has 64 words of data and then its links, and exactly fills a size class: its end is the
// start of another block.
enum { BYTES_TO_NEXT = 64, WORDS_TO_NEXT, BLOCK_WORDS = 80 };

template <int count> struct Words {
    word at[count];
};

static word global[64];
static std::jmp_buf landing;

// Each number gives a context of its own.
template <int number> __attribute__((noinline)) word *make() {
    word *block = OPAQUE(static_cast<word *>(malloc(BLOCK_WORDS * sizeof(word))));
    for (word index = 0; index < BLOCK_WORDS; index++)
        block[index] = (index + number) * 2654435761U >> 7;
    return block;
}

NAMED word peek(const word *block) {
    return OPAQUE(block)[7];
}

NAMED void throw_sometimes(word value) {
    if (value % 13 == 0)
        throw 1;
}

NAMED void jump_sometimes(word value) {
    if (value % 17 == 0)
        std::longjmp(landing, 1);
}

static long distance(const void *from, const void *to) {
    return OPAQUE(static_cast<long>(reinterpret_cast<uintptr_t>(to)) -
                  static_cast<long>(reinterpret_cast<uintptr_t>(from)));
}

#define PARAMETERS                                                                                 \
    word *a, word *b, word *c, word *a_end, word *b_from_1, word *wild, word *null, long a_to_c,   \
        long global_to_b, const long *from_a, const int *near_a, const int *order,                 \
        unsigned narrow, word wide, word zero, word sum

#define BEGIN_FUNCTION(name, number)                                                               \
    NAMED word name(PARAMETERS) {                                                                  \
        word *p = b, *q = c, *own = make<number>(), local[64] = {}, i0 = 5;                        \
        {

#define END_FUNCTION                                                                               \
    }                                                                                              \
    done:                                                                                          \
    sum += own[1] + p[2];                                                                          \
    free(own);                                                                                     \
    return sum;                                                                                    \
    }

NAMED void exercise(word (*function)(PARAMETERS), word *a, word *b, word *c) {
    word *blocks[] = {a, b, c};
    long from_a[3];
    int near_a[3], order[32];
    for (int index = 0; index < 3; index++) {
        long to_next = distance(blocks[index], blocks[(index + 1) % 3]);
        blocks[index][BYTES_TO_NEXT] = static_cast<word>(to_next);
        blocks[index][WORDS_TO_NEXT] = static_cast<word>(to_next / 8);
        from_a[index] = distance(a, blocks[index]);
        near_a[index] = static_cast<int>(from_a[index]);
    }
    for (int index = 0; index < 32; index++)
        order[index] = index * 37 % 64;

    static word sum;
    static unsigned round;
    for (round = 0; round < 8; round++) {
        try {
            if (!setjmp(landing))
                sum = function(a, b, c, a + BLOCK_WORDS, b - 1,
                               reinterpret_cast<word *>(0xdead00000000beefU), nullptr,
                               distance(a, c), distance(global, b), from_a, near_a, order,
                               round * 9 % 32, round * 5 % 32, 0, sum + round);
        } catch (int) {
            sum++;
        }
    }
    printf("%lu\n", sum);
    free(a);
    free(b);
}
