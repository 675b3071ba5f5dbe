// Labels split contexts, nest, reach new threads and every output, and overflow with one warning.
// RUN: build -O1 && run_quietly ./app
// RUN: report memprof.profraw.*
// RUN: labels='[1,{}],[2,{"type":"get"}],[4,{"tenant":"<a \"b\">","type":"put"}],[8,{"type":"get"}],'
// RUN: labels+='[16,{"type":"get"}],[32,{"tenant":"x","type":"get"}],[64,{"tenant":"x"}],[128,{}]'
// RUN: labelled() { json_is "[$labels]" '[of("block") | [.bytes, .labels]] | sort'; }
// RUN: labelled
// RUN: json_is '[5000,5000]' '[of("looped").allocations]'
// RUN: memprof merge -o merged memprof.profraw.*
// RUN: report merged && labelled
// RUN: report --filter block --label type=get --label tenant merged && json_is '[32]' '[.contexts[].bytes]'
// RUN: report --by bytes --filter ^block --group label:type merged
// RUN: json_is '[[193,{}],[58,{"type":"get"}],[4,{"type":"put"}]]' '[.contexts[] | [.bytes, .labels]]'
// RUN: memprof report --by bytes --group label merged >text && says text 'tenant=<a "b">'
// RUN: says text 'no label'
// RUN: memprof export --format pprof -o pprof --filter ^block merged
// RUN: GOCACHE=$build/tests/go-cache PPROF_TMPDIR=$PWD go tool pprof -tags pprof >tags
// RUN: says tags '58(.0)?B .*: get'
// RUN: llvm-profdata merge memprof.profraw.* --profiled-binary app -o indexed
// RUN: run ./app overflow && test "$(wc -l <stderr)" = 1
// RUN: says stderr 'past a limit'
// RUN: report --by count --filter flood --group label memprof.profraw.*
// RUN: json_is '[4097,906,{"memprof_overflow":"true"}]' \
// RUN:     '[(.contexts | length), (.contexts[0] | .allocations, .labels)]'
//
// The header needs no profiler, in any dialect, and a preloaded one sees the labels.
// RUN: build_native -O1 -g -Wall -Wextra -Werror && run_quietly ./native
// RUN: expect_files 0
// RUN: run_quietly LD_PRELOAD="$preload" ./native
// RUN: report memprof.profraw.* && labelled
// RUN: echo '#include <memprof/memprof.h>' >small.c
// RUN: echo 'int main(void) { return memprof_dump() + (int)memprof_set_label("a", "b"); }' >>small.c
// RUN: for compiler in 'gcc -xc -std=c89' 'g++ -xc++ -std=c++98' 'clang -xc -std=c23'; do \
// RUN:     $compiler -Wall -Wextra -pedantic -Werror -I"$build/include" small.c -o small; \
// RUN:     ./small; \
// RUN: done
#include "test.h"

#include <memprof/memprof.h>
#include <string>
#include <thread>
#include <threads.h>

ALLOCATOR(block)
ALLOCATOR(looped)
ALLOCATOR(flood)

static void allocate_and_throw(void *) {
    block(4);
    throw 1;
}

static void overflow() {
    for (int index = 0; index < 5000; index++) {
        memprof_label_scope scope("id", std::to_string(index).c_str());
        flood(1);
    }
    memprof_set_label("id", std::string(MEMPROF_MAX_LABEL_BYTES + 1, 'x').c_str());
    flood(1);
    memprof_restore_labels(MEMPROF_NO_LABELS);
    for (char key[] = "a"; *key <= 'a' + MEMPROF_MAX_LABELS; ++*key)
        memprof_set_label(key, "1");
    flood(1);
}

int main(int count, char **) {
    if (count > 1) {
        overflow();
        return 0;
    }
    block(1);
    memprof_labels none = memprof_set_label("type", "get");
    block(2);
    const memprof_label labels[] = {{"type", "put"}, {"tenant", "<a \"b\">"}};
    try {
        memprof_with_labels(labels, 2, allocate_and_throw, nullptr);
    } catch (int) {
        std::thread([] { block(8); }).join();
    }
    thrd_t thread;
    int result = 0;
    thrd_create(&thread, [](void *) { return block(16) ? 7 : 0; }, nullptr);
    REQUIRE(thrd_join(thread, &result) == thrd_success && result == 7);
    memprof_set_label("tenant", "x");
    block(32);
    memprof_set_label("type", nullptr);
    block(64);
    memprof_restore_labels(none);
    block(128);
    for (int index = 0; index < OPAQUE(10000); index++) {
        memprof_label_scope scope("side", index % 2 ? "odd" : "even");
        free(looped(1));
    }
}
