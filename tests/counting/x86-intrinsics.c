// x86-64's intrinsics count one access for each active lane, at the lane's own address. Each case
// states its count. So that any processor can run this, the intrinsics are taken out of the
// instrumented code, and only the counting is left.
// RUN: features=(-march=sapphirerapids -mavxneconvert -mclzero)
// RUN: remove() { \
// RUN:     sed -E -e 's/@llvm.x86.sttilecfg/@store_tile_configuration/' \
// RUN:         -e '/^declare.*@(llvm.x86|store_tile)/d' \
// RUN:         -e '/call void @llvm.x86/d' \
// RUN:         -e 's/= (tail )?call [^<]*(<[^>]*>) @llvm.x86.*/= freeze \2 poison/' \
// RUN:         -e 's/"target-(cpu|features)"="[^"]*"//g'; \
// RUN: }
// RUN: portable() { \
// RUN:     build "${features[@]}" -S -emit-llvm -o full.ll "$@" && \
// RUN:     llc -o full.s full.ll && \
// RUN:     remove <full.ll >app.ll && \
// RUN:     memprof-clang -fmemprof-runtime app.ll -o app; \
// RUN: }
// RUN: as_stated() { \
// RUN:     run_quietly ./app && says stdout . && \
// RUN:     while read -r name count; do expect "$name" accesses="$count"; done <stdout; \
// RUN: }
// RUN: portable -O0 && as_stated
// RUN: portable -O2 -fmemprof-update=atomic && as_stated
// RUN: never_says full.ll 'store volatile i64'
// RUN: portable -O2 -fmemprof-fields && as_stated
// RUN: fields_are gathered 'a@0=2/0 b@4=0/1 c@8=1/0 d@12=0/0'
// RUN: fields_are narrowed 'a@0=0/0 b@2=0/1 c@4=0/0 d@6=0/1'
// RUN: fields_are tiled 'first@0=1/0 gap@12=0/0 second@32=1/0 rest@44=0/0'
#include "test.h"

#include <x86intrin.h>

// A block of its own, which must get this many accesses.
#define CASE(name, count)                                                                          \
    NAMED void *name(void) {                                                                       \
        printf(#name " %d\n", count);                                                              \
        return OPAQUE(aligned_alloc(64, 1024));                                                    \
    }
#define KEEP(value)                                                                                \
    do {                                                                                           \
        volatile __auto_type kept = (value);                                                       \
        (void)kept;                                                                                \
    } while (0)
#define HIDE(value)                                                                                \
    __extension__({                                                                                \
        volatile __auto_type hidden = (value);                                                     \
        hidden;                                                                                    \
    })

static const long wild = 0x7100000000000000;

CASE(all_lanes, 8)
CASE(half_of_the_indexes, 2)
CASE(sign_bits, 2)
CASE(first_block, 1)
CASE(second_block, 2)
CASE(negative_indexes, 4)
CASE(scattered, 9)
CASE(spare_mask_bits, 2)

static void gathers(void) {
    __m256i indexes = _mm256_setr_epi32(0, 20, 40, 60, 80, 100, 120, 0);
    KEEP(_mm256_i32gather_epi32(all_lanes(), indexes, 4));
    KEEP(_mm_i32gather_pd(half_of_the_indexes(), _mm_setr_epi32(1, 2, 3, 4), 8));
    KEEP(_mm_mask_i32gather_ps(_mm_setzero_ps(), sign_bits(), _mm_setr_epi32(1, 2, 3, 4),
                               HIDE(_mm_setr_ps(-0.0f, 1, -1, 0)), 4));
    long second = (long)second_block();
    __m256i addresses = _mm256_setr_epi64x(wild, (long)first_block(), second, second + 512);
    KEEP(_mm256_mask_i64gather_epi64(addresses, NULL, addresses,
                                     HIDE(_mm256_setr_epi64x(1, -1, -1, -1)), 1));
    KEEP(
        _mm_i32gather_epi32((int *)negative_indexes() + 256, _mm_setr_epi32(-1, -9, -99, -256), 4));
    _mm512_mask_i32scatter_epi32(scattered(), HIDE(0x80ff), _mm512_set1_epi32(70),
                                 _mm512_setzero_si512(), 8);
    _mm_mask_i64scatter_epi32(spare_mask_bits(), HIDE(0xff), _mm_set_epi64x(1, 2),
                              _mm_setzero_si128(), 4);
}

CASE(masked_load, 3)
CASE(masked_bytes, 4)
CASE(masked_mmx, 2)
CASE(truncated, 3)
CASE(compressed, 5)
CASE(expanded, 2)

static void masks(void) {
    // The first lanes lie before the block.
    KEEP(_mm256_maskload_epi32((int *)masked_load() - 2,
                               HIDE(_mm256_setr_epi32(0, 1, -1, -1, 0, 0, 0, -1))));
    _mm_maskstore_pd((double *)wild, HIDE(_mm_setzero_si128()), _mm_setzero_pd());
    _mm_maskmoveu_si128(_mm_setzero_si128(), HIDE(_mm_setr_epi32(0, -1, 127, 0)), masked_bytes());
    _mm_maskmove_si64(_mm_setzero_si64(), HIDE(_mm_setr_pi16(0, -1, 1, 0)), masked_mmx());
    _mm256_mask_cvtsepi64_storeu_epi8(truncated(), HIDE(0xf7), _mm256_setzero_si256());
    _mm512_mask_compressstoreu_epi32(compressed(), HIDE(0xf001), _mm512_setzero_si512());
    KEEP(_mm512_maskz_expandloadu_pd(HIDE(0x81), expanded()));
    KEEP(_mm512_maskz_expandloadu_pd(HIDE(0), (void *)wild));
}

CASE(unaligned, 2)
CASE(broadcast, 1)
CASE(line_read, 1)
CASE(line_written, 3)
CASE(saved_state, 3)
CASE(only_hinted, 0)

static void whole_accesses(void) {
    void *block = unaligned();
    KEEP(_mm_lddqu_si128(block));
    KEEP(_mm256_lddqu_si256(block));
    KEEP(_mm256_bcstnesh_ps(broadcast()));
    block = line_written();
    _movdir64b(block, line_read());
    _directstoreu_u32(block, 1);
    _mm_clzero((char *)block + 7);
    block = saved_state();
    _fxsave(block);
    _fxrstor(block);
    _xsave(block, 3);
    block = only_hinted();
    _mm_prefetch(block, _MM_HINT_T0);
    _mm_clflush(block);
    _mm_clwb(block);
    _cldemote(block);
}

// Tile 1 has two rows of 12 bytes, and tile 2 has five.
void store_tile_configuration(void *to) {
    static const char configuration[64] = {1, [18] = 12, [20] = 12, [49] = 2, [50] = 5};
    memcpy(to, configuration, sizeof configuration);
}

CASE(tile_rows, 7)

static void tiles(void) {
    void *block = tile_rows();
    _tile_loadd(1, block, 64);
    _tile_stored(2, block, 128);
}

struct gathered {
    int a, b, c, d;
};
struct narrowed {
    short a, b, c, d;
};
struct tiled {
    char first[12], gap[20], second[12], rest[20];
};

static void fields(void) {
    struct gathered *gathered = malloc(sizeof *gathered);
    KEEP(_mm_mask_i32gather_epi32(_mm_setzero_si128(), OPAQUE((int *)gathered),
                                  _mm_setr_epi32(0, 2, 3, 0), HIDE(_mm_setr_epi32(-1, -1, 0, -1)),
                                  4));
    _mm_maskstore_epi32(&gathered->a, HIDE(_mm_setr_epi32(0, -1, 0, 0)), _mm_setzero_si128());
    struct narrowed *narrowed = malloc(sizeof *narrowed);
    _mm256_mask_cvtepi64_storeu_epi16(narrowed, HIDE(0xa), _mm256_setzero_si256());
    struct tiled *tiled = malloc(sizeof *tiled);
    _tile_loadd(1, tiled, 32);
}

int main(void) {
    gathers();
    masks();
    whole_accesses();
    tiles();
    fields();
}
