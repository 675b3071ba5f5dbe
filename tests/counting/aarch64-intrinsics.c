// aarch64's intrinsics count one access for each active lane, at the lane's own address; NEON's,
// which have no mask, count one. Each case states its count, for vectors of 32 bytes.
// RUN: target=(--target=aarch64-linux-gnu -march=armv9-a+sme+f64mm)
// RUN: emulator=(qemu-aarch64 -cpu max,sve-default-vector-length=32,sme-default-vector-length=32 \
// RUN:     $(qemu_address_limit 32G) -L /usr/aarch64-linux-gnu)
// RUN: as_stated() { \
// RUN:     run_quietly ./app && says stdout . && \
// RUN:     while read -r name count; do expect "$name" accesses="$count"; done <stdout; \
// RUN: }
// RUN: build -O0 && as_stated
// RUN: build -O2 -fmemprof-update=atomic && as_stated
// RUN: build -O2 -fmemprof-fields && as_stated
// RUN: fields_are paired 'a@0=0/1 b@4=0/1 c@8=1/0 d@12=1/0'
// RUN: fields_are whole 'first@0=1/0 last@31=1/0 beyond@32=0/0'
// RUN: build -O2 -S -o app.s && check EXCLUSIVE app.s
#ifdef __aarch64__
#include "test.h"

#include <arm_neon.h>
#include <arm_sme.h>
#include <arm_sve.h>

// A block of its own, which must get this many accesses.
#define CASE(name, count)                                                                          \
    NAMED void *name(void) {                                                                       \
        printf(#name " %d\n", count);                                                              \
        return OPAQUE(aligned_alloc(64, 1024));                                                    \
    }
#define KEEP(vector) __asm__ volatile("" : : "w"(vector))
#define FIRST(bits, count) svwhilelt_b##bits(0, OPAQUE(count))

static const uint64_t wild = 0x0071000000000000;

CASE(neon_loads, 4)
CASE(neon_stores, 3)

static void neon(void) {
    int32_t *block = neon_loads();
    int32x4x3_t three = vld3q_s32(block);
    KEEP(three.val[0]);
    KEEP(vld1q_s32_x4(block).val[3]);
    KEEP(vld3q_lane_s32(block, three, 1).val[0]);
    KEEP(vld2q_dup_s32(block).val[0]);
    block = neon_stores();
    vst3q_s32(OPAQUE(block), three);
    vst1q_s32_x3(OPAQUE(block), three);
    vst3q_lane_s32(OPAQUE(block), three, 2);
}

CASE(exclusive, 2)

// A store between the two could make the second fail every time.
// EXCLUSIVE-LABEL: increment:
// EXCLUSIVE: ldxr
// EXCLUSIVE-NOT: {{str|stadd|ldadd}}
// EXCLUSIVE: stxr
NAMED void increment(long *counter) {
    while (__builtin_arm_strex(__builtin_arm_ldrex(counter) + 1, counter))
        ;
}

CASE(contiguous, 5 + 3 + 2)
CASE(before_the_block, 6)
CASE(structures, 3 + 2)
CASE(repeated, 4 + 3)
CASE(first_fault, 5 + 2)
CASE(only_hinted, 0)

static void sve_rows(void) {
    int32_t *block = contiguous();
    KEEP(svld1(FIRST(32, 5), block));
    svst1b(FIRST(32, 3), (int8_t *)block, svdup_s32(0));
    KEEP(svldnt1(FIRST(32, 2), block));
    KEEP(svld1(FIRST(32, 0), (int32_t *)wild));
    block = before_the_block();
    KEEP(svld1(svnot_z(svptrue_b32(), FIRST(32, 2)), block - 2));
    block = structures();
    svint32x3_t three = svld3(FIRST(32, 3), block);
    svst3(FIRST(32, 2), OPAQUE(block), three);
    block = repeated();
    KEEP(svld1rq(FIRST(32, 7), block));
    KEEP(svld1ro(FIRST(32, 3), block));
    block = first_fault();
    svsetffr();
    KEEP(svldff1(FIRST(32, 5), block));
    KEEP(svldnf1(FIRST(32, 2), block));
    KEEP(svldnf1(FIRST(32, 8), (int32_t *)wild));
    block = only_hinted();
    svprfw(svptrue_b32(), block, SV_PLDL1KEEP);
    svprfw_gather_index(svptrue_b32(), block, svindex_s32(0, 1), SV_PLDL1KEEP);
}

CASE(negative_indexes, 8)
CASE(offsets, 3)
CASE(first_block, 2)
CASE(second_block, 2)

static void sve_gathers(void) {
    int32_t *block = negative_indexes();
    KEEP(svld1_gather_index(svptrue_b32(), block + 256, svindex_s32(-1, -30)));
    block = offsets();
    svst1_scatter_offset(FIRST(32, 3), block, svindex_u32(0, 400), svdup_s32(1));
    uint64_t addresses[4] = {(uint64_t)first_block(), (uint64_t)second_block(), wild, 0};
    svuint64_t bases = svld1(svptrue_b64(), addresses);
    KEEP(svld1_gather_offset_s64(FIRST(64, 2), bases, 1000));
    svstnt1_scatter(FIRST(64, 2), bases, svdup_s64(1));
}

CASE(tile_slices, 3 + 2 + 1)
CASE(tile_vectors, 2)

// Part of SME's support library, which only a newer libgcc has. No caller here has tiles to save.
void __arm_tpidr2_save(void) {}

__arm_new("za") __arm_locally_streaming NAMED void sme(char *slices, char *before_vectors) {
    svld1_hor_za32(0, 0, FIRST(32, 3), slices);
    svst1_ver_za8(0, 0, FIRST(8, 2), slices);
    svld1_hor_za128(0, 0, FIRST(8, 16), slices);
    svldr_vnum_za(0, before_vectors, 2);
    svstr_vnum_za(0, before_vectors, 3);
}

struct paired {
    int a, b, c, d;
};
struct whole {
    char first[31], last, beyond[32];
};

static void fields(void) {
    struct paired *paired = malloc(sizeof *paired);
    svint32x2_t two = svld2(svnot_z(FIRST(32, 2), FIRST(32, 1)), &paired->a);
    KEEP(svget2(two, 0));
    int32x4x2_t zeros = {0};
    vst2q_lane_s32(OPAQUE(&paired->a), zeros, 3);
    struct whole *whole = malloc(sizeof *whole);
    KEEP(*(svint8_t *)OPAQUE(whole));
}

int main(void) {
    neon();
    increment(exclusive());
    sve_rows();
    sve_gathers();
    sme(tile_slices(), (char *)tile_vectors() - 64);
    fields();
}
#endif
