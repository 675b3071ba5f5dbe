// Exact reads and writes by field, whatever way the pointer gets its type.
// RUN: exact() { fields_are mixed 'a@0=5/1 b@1=2/3 c@2=1/1 where.x@4=1/2 where.y@8=1/1 whole@16=1/2 part@16=1/2 flag@24=2/2 count@24=2/2 shared@28=2/2' && fields_are item 'key@0=1/100 value@8=51/0' && fields_are text 'length@0=0/1 bytes@4=1/1' && fields_are leaf 'weight@0=0/7' && fields_are aligned 'only@0=0/1' && fields_are threaded 'hits@0=0/4000000' && fields_are inherited 'by_child@0=0/3'; }
// RUN: for flags in -O0 -O2 '-O2 -gdwarf-4 -flto=thin -fuse-ld=lld' '-O2 -fPIC -gsplit-dwarf'; do echo $flags; build -fmemprof-fields -fverify-intermediate-code $flags && run_quietly ./app && exact || exit; done
// RUN: build -fmemprof-fields -O2 && run_quietly ./app && fields_are .unknown '+0@0=0/0 +2@2=0/1 +4@4=0/0' --filter opaque
// RUN: fields_are given 'low@0=0/0 high@2=0/1' --type 'struct given' --filter opaque && refuses "no type 'absent'" memprof fields --type absent memprof.profraw.*
// RUN: fields_are long '[element]@0=0/1' && json_is '[0,2]' '.types[] | select(.name == "long") | [.past_limit[]]' && says report.json 'Not covered: offsets from 65536'
// RUN: memprof fields --top 0 memprof.profraw.* >text && check TEXT text && never_says text '.{81}'
// RUN: memprof report --by unread --filter '^(write_only|grown)$' memprof.profraw.* >text && says text write_only && never_says text grown
// RUN: llvm-profdata show --memory "$(ls -S memprof.profraw.* | sed -n 1p)" --profiled-binary app >shown && says shown 'AccessHistogramValues: 9 2 3 6'
// RUN: memprof merge -o merged memprof.profraw.* && rm app memprof.profraw.* && mv merged memprof.profraw.merged && exact
// RUN: build -O2 && run_quietly ./app && refuses 'build the program with -fmemprof-fields' memprof fields memprof.profraw.*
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
