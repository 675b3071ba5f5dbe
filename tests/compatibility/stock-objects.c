// Objects from each stock clang link and count exactly, in each of their modes.
// RUN: stock() { echo "$*"; "clang-$1" -fmemory-profile -O1 -g -I"$tests/support" -c "$source" -o stock.o "${@:2}" && memprof-clang -fmemory-profile stock.o -o app; }
// RUN: exact() { run_quietly ./app && expect freed accesses=1008 && expect live accesses=6 && expect neighbour accesses=0; }
// RUN: histogram() { run MEMPROF_OPTIONS=print_text=1:log_path=stdout ./app && says stdout "^AccessCountHistogram\[$1 \$"; }
// RUN: for version in $(stock_versions 14); do stock $version && exact && stock $version -mllvm -memprof-use-callbacks && exact || exit; done
// RUN: for version in $(stock_versions 19); do stock $version -mllvm -memprof-histogram -mllvm -memprof-use-callbacks && exact && histogram '4]: 1001 1 5 1' && histogram '2]: 0 6' || exit; done
// RUN: stock 19 -mllvm -memprof-histogram && exact && histogram '0]:'
// RUN: stock 22 -mllvm -memprof-histogram && histogram '4]: 256 1 5 1' && histogram '2]: 0 6' && run ./app && says stderr 'lower bounds'
// RUN: report memprof.profraw.* && json_is '[263,true,6,false]' '[(of("freed"), of("live")) | .accesses, .lower_bound]'
// RUN: run ./app fork && test "$(grep -c 'lower bounds' stderr)" = 1
// RUN: stock 22 -fmemory-profile=out -mllvm -memprof-runtime-default-options=print_text=1 && run_quietly ./app && says out/memprof.profraw.* 'Recorded MIBs'
#include "test.h"

#include <sys/wait.h>

ALLOCATOR(freed)
ALLOCATOR(live)
ALLOCATOR(neighbour)

int main(int argument_count, char **arguments) {
    (void)arguments;
    char *block = freed(32);
    neighbour(32);
    memset(block, 1, (size_t)OPAQUE(32));
    touch(block, 1000);
    touch(block + 17, 4);
    free(OPAQUE(block));
    touch(live(16) + 8, 6);
    if (argument_count > 1 && fork() > 0) // the child has filled no counter
        wait(NULL);
}
