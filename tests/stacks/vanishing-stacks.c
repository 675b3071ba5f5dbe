// A frame may lead to memory that looked like a stack many times, and has since been taken away.
// RUN: for flags in -O0 '-O2 -fomit-frame-pointer'; do \
// RUN:     build $flags; \
// RUN:     run_quietly ./app; \
// RUN:     expect leaf allocations=$((5 * 2 * 6000)); \
// RUN: done
#include "test.h"

#include <pthread.h>
#include <sys/mman.h>

enum { PART_BYTES = 1 << 18, ROUNDS = 6000 };

// The lower part is a fiber's stack, and the upper one is full of frames that seem real.
static char *lower, *upper;

NAMED void leaf(void) {
    free(OPAQUE((char *)malloc(8)));
    OPAQUE(0);
}

void switch_and_call(void (*function)(void), char *top);
void switch_with_wrong_table(void (*function)(void), char *top);
void with_frame_pointer(char *value);
void with_wrong_size(void);
#define SWITCH "movq %rsp, %rbx\nmovq %rsi, %rsp\ncall *%rdi\nmovq %rbx, %rsp\npopq %rbx\nret\n"
__asm__(".text\nswitch_and_call:\npushq %rbx\n" SWITCH
        "switch_with_wrong_table:\n.cfi_startproc\npushq %rbx\n.cfi_def_cfa_offset 16\n" SWITCH
        ".cfi_endproc\n"
        "with_frame_pointer:\n.cfi_startproc\npushq %rbp\n.cfi_def_cfa %rbp, 16\n"
        ".cfi_offset %rbp, -16\nmovq %rdi, %rbp\ncall leaf\npopq %rbp\nret\n.cfi_endproc\n"
        "with_wrong_size:\n.cfi_startproc\npushq %rax\n.cfi_def_cfa_offset 4096\ncall leaf\n"
        "popq %rax\nret\n.cfi_endproc");

static void points_up(void) {
    with_frame_pointer(upper);
    OPAQUE(0);
}

NAMED void overwrites_link(void) {
    char **link = __builtin_frame_address(0);
    char *saved = *link;
    *(char *volatile *)link = upper + 64;
    leaf();
    *(char *volatile *)link = saved;
}

NAMED void has_link_overwritten(void) {
    OPAQUE(__builtin_frame_address(0));
    overwrites_link();
    OPAQUE(0);
}

static void map_parts(size_t part_count) {
    lower = mmap(NULL, part_count * PART_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
                 -1, 0);
    upper = lower + PART_BYTES;
    for (void **link = (void **)upper; link < (void **)(upper + PART_BYTES); link += 2) {
        link[0] = link + 2;
        link[1] = link < (void **)upper + 16 ? __builtin_return_address(0) : NULL;
    }
}

static void repeat(void (*enter)(void (*)(void), char *), void (*function)(void)) {
    for (int round = 0; round < 2 * ROUNDS; round++) {
        if (round == ROUNDS)
            REQUIRE(munmap(upper, PART_BYTES) == 0);
        enter(function, upper);
    }
}

// The thread's own stack lies right above both parts, with no guard page between.
static void *under_own_stack(void *unused) {
    repeat(switch_and_call, points_up);
    return unused;
}

int main(void) {
    map_parts(2), repeat(switch_and_call, points_up);
    map_parts(2), repeat(switch_and_call, with_wrong_size);
    map_parts(2), repeat(switch_and_call, has_link_overwritten);
    map_parts(2), repeat(switch_with_wrong_table, leaf);

    map_parts(3);
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, upper + PART_BYTES, PART_BYTES);
    REQUIRE(pthread_create(&thread, &attributes, under_own_stack, NULL) == 0);
    pthread_join(thread, NULL);
}
