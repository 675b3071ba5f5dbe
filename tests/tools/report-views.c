// Each view ranks the context that was made for it first, and JSON has every figure.
// RUN: build -O2 && run_quietly ./app
// RUN: report memprof.profraw.* && never_says stderr .
// RUN: json_is '[3,30000,30,3,30000,"cold",{}]' \
// RUN:     'of("idle") | [.allocations, .bytes, .accesses, .live_blocks, .live_bytes, .class, .labels]'
// RUN: json_is '["idle","report-views.c",true,"app"]' \
// RUN:     'of("idle") | .frames[0] | [.function, (.file | split("/")[-1]), .line > 0, (.module | split("/")[-1])]'
// RUN: json_is '["inlined<main",1]' 'of("inlined") | [(names | split("<")[0:2] | join("<")), .allocations]'
// RUN: json_is '"unmeasured"' '.contexts[] | select(.frames[0].module | test("libc.so")) | .class'
// RUN: ranks_first() { \
// RUN:     report --by "$1" memprof.profraw.* && json_is "\"$2\"" '.contexts[0].frames[0].function' && \
// RUN:     json_is 9 '.contexts | length'; \
// RUN: }
// RUN: ranks_first cold idle
// RUN: ranks_first hot busy
// RUN: ranks_first untouched unused
// RUN: ranks_first bytes brief
// RUN: ranks_first count brief
// RUN: ranks_first temporary brief
// RUN: ranks_first peak spike
// RUN: ranks_first live idle
// RUN: ranks_first migrated inlined && json_is '[1,0,0,0,0,0,0,0,0]' '[.contexts[].migrated]'
// RUN: report --by count --group function --filter '^(twice|idle)$' memprof.profraw.*
// RUN: json_is '[["idle",3,1],["twice",2,2]]' '[.contexts[] | [names, .allocations, .context_count]]'
// RUN: report --group site --filter twice memprof.profraw.* && json_is '[1,1]' '[.contexts[].allocations]'
// RUN: report --top 2 memprof.profraw.* && json_is 2 '.contexts | length'
// RUN: memprof report memprof.profraw.* >text && check TEXT text
// RUN: never_says text $'\033|.{81}|libc'
// RUN: memprof report --full memprof.profraw.* >text
// RUN: says text 'tests/tools/report-views.c:[0-9]+:[0-9]+'
// RUN: says text __libc_start
// RUN: on_terminal() { \
// RUN:     script -qec "env TERM=xterm $* memprof report $(echo memprof.profraw.*)" /dev/null </dev/null >text; \
// RUN: }
// RUN: on_terminal NO_COLOR= && says text $'\033'
// RUN: on_terminal NO_COLOR=1 && never_says text $'\033'
// RUN: says text cold
//
// TEXT: app: 1 run
// TEXT-NEXT: allocated {{.*}} MiB in 5,010 blocks, from 9 contexts
// TEXT: cold: held for long and rarely touched
// TEXT: 1. {{.*}} KiB held on average
// TEXT-NEXT: 3 blocks of 9.77 KiB, 29.3 KiB in all; mean life
// TEXT-NEXT: 30 accesses, 0.001 per byte
// TEXT-NEXT: idle report-views.c:
// TEXT-NEXT: main report-views.c:
#include "cold.h"
#include "processors.h"

ALLOCATOR(idle)
ALLOCATOR(busy)
ALLOCATOR(unused)
ALLOCATOR(brief)
ALLOCATOR(spike)

static inline __attribute__((always_inline)) char *inlined(void) {
    return OPAQUE((char *)malloc(1));
}

NAMED void twice(void) {
    free(OPAQUE((char *)malloc(2)));
    free(OPAQUE((char *)malloc(3)));
}

int main(void) {
    move_to_processor(0);
    REQUIRE(fopen("/dev/null", "r"));
    for (int index = 0; index < OPAQUE(3); index++)
        touch(idle(10000), 10);
    char *hot = busy(64);
    char *never = unused(5000);
    touch(hot, 1000000);
    for (int index = 0; index < OPAQUE(5000); index++) {
        char *block = brief(1000);
        touch(block, 1);
        free(block);
    }
    char *migrant = inlined();
    move_to_processor(1);
    free(migrant);
    move_to_processor(0);
    twice();
    hold_for_half_the_run();
    char *large = spike(32000);
    touch(large, 1);
    free(large);
    free(never);
    free(hot);
}
