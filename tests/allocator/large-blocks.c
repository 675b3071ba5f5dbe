// Every way to grow, shrink or reuse a large block keeps its contents and its exact counts, and
// costs nothing for the bytes that are never touched.
// RUN: build -O1 && build_native -O1
// RUN: run_quietly ./app grow
// RUN: expect 'resize<grow' allocations=3000 accesses=9000 least_accesses=3 most_accesses=3
// RUN: run_quietly ./app sparse && expect 'resize<sparse' allocations=10 least_accesses=1 most_accesses=5
// RUN: run_quietly ./app shrink && expect 'resize<shrink' allocations=6 live_blocks=2
// RUN: run_quietly ./app scratch
// RUN: expect 'block<scratch' allocations=2000 accesses=41000 least_accesses=1 most_accesses=40
// RUN: run_quietly ./app pinned
// RUN: run_quietly ./app aligned && expect aligned allocations=70000
// RUN: for how in grow sparse shrink pinned; do run_quietly LD_PRELOAD="$preload" ./native $how; done
// RUN: run_quietly ./app shared && expect 'block<shared' allocations=30 accesses=30 most_accesses=1
// Where swap may be in use, another source says which pages were touched.
// RUN: run_quietly ./app scratch swap && expect 'block<scratch' accesses=41000
// RUN: run_quietly ./app sparse swap
// With sampling, a buffer is not copied to and fro between the two heaps.
// RUN: run_quietly MEMPROF_OPTIONS=sample_interval=512K:sample_seed=3 ./app append
// RUN: expect 'resize<append' 'allocations>=55000' 'allocations<=75000'
// RUN: build -O1 -fmemprof-fields && run_quietly ./app grow
// RUN: expect 'resize<grow' accesses=9000
#include "test.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#define MIB ((size_t)1 << 20)

ALLOCATOR(block)

NAMED char *resize(char *old, size_t size) {
    char *resized = OPAQUE((char *)realloc(old, size));
    REQUIRE(resized);
    return resized;
}

static long page_faults(void) {
    struct rusage usage;
    REQUIRE(getrusage(RUSAGE_SELF, &usage) == 0);
    return usage.ru_minflt;
}

// Through the size classes, the arenas and into a mapping, which the neighbours force to move.
NAMED void grow(void) {
    volatile char *buffer = NULL;
    for (size_t step = 1, size = 0; step <= 3000; step++) {
        size_t old_size = size;
        size = step * step * 12;
        buffer = resize((char *)buffer, size);
        buffer[size - 1] = (char)step;
        if (step == 1)
            buffer[0] = 7;
        REQUIRE(buffer[0] == 7 && (step == 1 || buffer[old_size - 1] == (char)(step - 1)));
        if (step % 100 == 0)
            block(step % 200 ? MIB : 40 * MIB);
    }
}

NAMED void sparse(void) {
    // A dirty place for the copy to land in, where zeros must still read as zeros.
    for (int round = 0; round < 2; round++) {
        char *dirty = block(6 * MIB);
        free(OPAQUE(memset(dirty, 1, 6 * MIB)));
    }
    char *hole = block(6 * MIB);
    volatile char *buffer = OPAQUE((char *)calloc(7 * MIB, 1));
    buffer[MIB + 5] = 9;
    block(MIB);
    free(hole);
    for (size_t size = 8 * MIB; size <= 4096 * MIB; size *= 2) {
        buffer = resize((char *)buffer, size);
        REQUIRE(buffer[MIB + 5] == 9);
        if (size == 8 * MIB)
            REQUIRE(!buffer[0] && !buffer[MIB] && !buffer[3 * MIB] && !buffer[7 * MIB - 1]);
    }
    struct rusage usage;
    REQUIRE(getrusage(RUSAGE_SELF, &usage) == 0 && usage.ru_maxrss < 32 * 1024);
}

NAMED void shrink(void) {
    for (size_t size = 24 * MIB; size <= 96 * MIB; size *= 4) {
        char *buffer = memset(resize(NULL, size), 5, size);
        long before_kib = resident_kib();
        REQUIRE(resize(buffer, size / 2) == buffer);
        REQUIRE(resident_kib() < before_kib - (long)(size / 3 / 1024));
        buffer = resize(buffer, 100);
        REQUIRE(buffer[0] == 5 && buffer[99] == 5);
    }
}

// From one to forty places, 512 KiB apart.
NAMED void scratch(void) {
    for (size_t round = 0; round < 2000; round++) {
        char *buffer = block(20 * MIB);
        for (size_t place = 0; place <= round / 50; place++)
            touch(buffer + place * MIB / 2, 1);
        free(buffer);
        if (round == 49) // its counters alone have 640 pages
            REQUIRE(page_faults() < 600);
    }
}

static int touch_once(void *place) {
    touch(place, 1);
    return 0;
}

// Another process that shares our memory is the first to touch a part of a reused buffer.
NAMED void shared(void) {
    static _Alignas(16) char stack[1 << 16];
    for (int round = 0; round < 30; round++) {
        char *buffer = block(4 * MIB);
        if (round == 10) {
            if (vfork() == 0)
                _exit(touch_once(buffer + MIB));
        } else if (round == 20) {
            clone(touch_once, stack + sizeof stack, CLONE_VM | CLONE_VFORK, buffer + 2 * MIB);
        } else {
            touch_once(buffer);
        }
        free(buffer);
    }
}

// mremap refuses a block that has become several mappings.
NAMED void pinned(void) {
    char *buffer = resize(NULL, 40 * MIB);
    buffer[0] = buffer[39 * MIB] = 3;
    REQUIRE(madvise((void *)(((uintptr_t)buffer + MIB) & -MIB), MIB, MADV_DONTFORK) == 0);
    buffer = resize(buffer, 200 * MIB);
    REQUIRE(buffer[0] == 3 && buffer[39 * MIB] == 3);
    REQUIRE(!realloc(buffer, OPAQUE((size_t)1 << 47)) && buffer[0] == 3);
}

// More blocks than a process can have mappings.
NAMED void aligned(void) {
    for (size_t index = 0; index < 70000; index++) {
        size_t alignment = (size_t)128 << 10 << (index % 100 ? index % 2 : index / 100 % 10);
        void *memory = OPAQUE(aligned_alloc(alignment, 64));
        REQUIRE(memory && (uintptr_t)memory % alignment == 0);
    }
    REQUIRE(mapping_count() < 2000);
}

NAMED void append(void) {
    char *buffer = NULL;
    size_t moved_bytes = 0;
    for (size_t size = 64; size <= 4 * MIB; size += 64) {
        uintptr_t before = (uintptr_t)buffer;
        buffer = resize(buffer, size);
        moved_bytes += (uintptr_t)buffer != before ? size : 0;
    }
    REQUIRE(moved_bytes < 32 * MIB);
}

static void hide_state_of_swap(void) {
    struct sock_filter steps[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
                                  BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_sysinfo, 0, 1),
                                  BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
                                  BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    REQUIRE(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
            prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, steps}) == 0);
}

int main(int count, char **arguments) {
    if (count > 2)
        hide_state_of_swap();
#define RUN_IF_NAMED(function) (strcmp(arguments[1], #function) ? (void)0 : function())
    RUN_IF_NAMED(grow), RUN_IF_NAMED(sparse), RUN_IF_NAMED(shrink), RUN_IF_NAMED(scratch);
    RUN_IF_NAMED(pinned), RUN_IF_NAMED(aligned), RUN_IF_NAMED(append), RUN_IF_NAMED(shared);
}
