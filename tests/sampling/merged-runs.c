// Rounding adds no bias, so the sum of many runs, or of many children, is near the true value.
// A block is sampled with the probability 1 - exp(-1.1) = 0.667, and so stands for 1.5 blocks.
// Rounding that the same way every time would be off by a third. Of 400 runs, the count's standard
// deviation is 16.3, that of the bytes 14.1 blocks, and the limits are four of those away.
// RUN: each() { json_is '[true,true,true]' "[of(\"first\", \"second\", \"third\") | .$1 | . >= $2 and . <= $3]"; }
// RUN: record='.types[] | select(.name == "record")'
// RUN: writes() { \
// RUN:     memprof fields --json "$1" >report.json && \
// RUN:     json_is true "[$record | .fields[].writes] | .[0] >= 1087 and .[0] <= 1313 and .[1] == 0"; \
// RUN: }
// RUN: near() { \
// RUN:     report "$1" && each allocations 335 465 && \
// RUN:     each live_blocks 335 465 && \
// RUN:     each accesses 335 465 && \
// RUN:     each bytes 378000 502000 && \
// RUN:     writes "$1"; \
// RUN: }
// RUN: seeded() { MEMPROF_OPTIONS=sample_interval=1000:log_path=stdout:sample_seed=$1 ./app "${@:2}"; }
// RUN: build -O1 -fmemprof-fields
// RUN: for seed in $(seq 400); do seeded $seed; done >runs
// RUN: near runs
// RUN: seeded 3 fork >children && near children
// RUN: mv report.json first.json
// RUN: seeded 3 fork >children && writes children
// RUN: diff <(jq -c "$record" first.json) <(jq -c "$record" report.json)
#include "test.h"

#include <sys/wait.h>

struct record {
    char used;
    char unused[1099];
};

#define USER(name)                                                                                 \
    NAMED void name(void) {                                                                        \
        struct record *record = malloc(sizeof *record);                                            \
        touch(&record->used, 1);                                                                   \
    }

USER(first)
USER(second)
USER(third)

int main(int count, char **arguments) {
    (void)arguments;
    for (int child = 0; count > 1; child++) {
        if (child == 400)
            return 0;
        if (fork() == 0)
            break;
        wait(NULL);
    }
    first();
    second();
    third();
}
