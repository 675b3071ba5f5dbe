// The program of c-types.sh.
//
// TEXT: mixed, 32 bytes
// TEXT: 0 1 a char 5 1 ##########
// TEXT: 3 1 (padding)
// TEXT: 16 8 | whole long
// TEXT: 24 1 flag:1
#include "test.h"

#include <pthread.h>
#include <sys/wait.h>

#define READ(place) ((void)*(volatile __typeof__(place) *)&(place))
#define WRITE(place) (*(volatile __typeof__(place) *)&(place) = 1)

struct mixed {
    char a, b, c;
    struct {
        int x, y;
    } where;
    union {
        long whole;
        char part;
    };
    unsigned flag : 1, count : 5;
    int shared;
};

typedef struct {
    long key, value;
} item;

struct text {
    int length;
    char bytes[];
};

struct tree {
    int unused;
    struct leaf {
        double weight;
    } *leaves[2];
} *forest;

struct aligned {
    long only;
};

struct threaded {
    long hits;
};

struct inherited {
    long by_child;
};

struct given {
    short low, high;
} given;

static void *xmalloc(size_t size) {
    void *block = malloc(size);
    REQUIRE(block);
    return block;
}

NAMED char *outer_wrapper(size_t size) {
    return xmalloc(size);
}

NAMED void opaque(void) {
    void *block = malloc(8);
    WRITE(((short *)block)[1]);
}

NAMED void write_only(void) {
    long *large = malloc(1000000);
    WRITE(large[0]);
    WRITE(large[9000]);
    WRITE(large[100000]);
}

NAMED void grown(void) {
    char *text = malloc(10);
    WRITE(*text);
    text = realloc(text, 1000);
    READ(*text);
}

static void *hit(void *argument) {
    for (int round = 0; round < 2000000; round++)
        WRITE(((struct threaded *)argument)->hits);
    return NULL;
}

static void use_mixed(struct mixed *mixed) {
    static struct mixed copy;
    memcpy(mixed, OPAQUE(&copy), sizeof copy);
    for (int round = 0; round < 3; round++)
        READ(mixed->a);
    READ(*(short *)&mixed->a);
    WRITE(mixed->b);
    WRITE(mixed->b);
    WRITE(mixed->where.x);
    WRITE(mixed->part);
    ((volatile struct mixed *)mixed)->count = 3;
    __atomic_fetch_add(&mixed->shared, 1, __ATOMIC_RELAXED);
    REQUIRE(write(-1, mixed, 1) < 0 && memcmp(mixed, OPAQUE(&copy), OPAQUE(sizeof copy)) != 0);
}

int main(void) {
    struct mixed *mixed = (struct mixed *)outer_wrapper(sizeof *mixed);
    use_mixed(mixed);

    item *items = calloc(100, sizeof *items);
    for (int index = 0; index < 100; index++) {
        WRITE(items[index].key);
        if (index % 2)
            READ(items[index].value);
    }
    REQUIRE(!memchr(&items[50].key, 7, OPAQUE(9)));

    struct text *text = xmalloc(sizeof *text + 21);
    WRITE(text->length);
    strcpy(text->bytes, OPAQUE("twenty letters, long"));
    READ(text->bytes[20]);

    forest = malloc(sizeof *forest);
    forest->leaves[OPAQUE(1)] = xmalloc(sizeof(struct leaf));
    for (int round = 0; round < 7; round++)
        WRITE(forest->leaves[1]->weight);

    struct aligned *aligned;
    REQUIRE(posix_memalign((void **)&aligned, 256, sizeof *aligned) == 0);
    WRITE(aligned->only);
    opaque();
    write_only();
    grown();

    pthread_t threads[2];
    for (int index = 0; index < OPAQUE(2); index++) {
        struct threaded *own = malloc(sizeof *own);
        pthread_create(&threads[index], NULL, hit, own);
    }
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);

    struct inherited *inherited = malloc(sizeof *inherited);
    WRITE(inherited->by_child);
    if (fork() == 0) {
        WRITE(inherited->by_child);
        WRITE(inherited->by_child);
    }
    wait(NULL);
}
