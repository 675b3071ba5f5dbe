# shellcheck shell=bash disable=SC2154
# A compiler cache, and a build system, notice a changed plan and a changed plugin.
cat >app.c <<'C'
#include <stdlib.h>
void *make(void) {
    return malloc(64);
}
C
mkdir -p tree/lib
cp -r "$build/bin" "$build/include" tree
cp -r "$build/lib/memprof" tree/lib
compile=("$PWD/tree/bin/memprof-clang" -O2 -fmemprof-use=plan -MD -c app.c)

# ccache does not trust a file that has just been written.
plan() {
    printf 'memprof-layout 1\n%s make app.c +1:12 @alloc\n' "$1" >plan
    touch -d '1 hour ago' plan app.c tree/lib/memprof/memprof-plugin.so
}

for heap in hot cold; do
    plan $heap
    "${compile[@]}" -o $heap.o
done
run_expecting 1 cmp hot.o cold.o
says cold.d ' plan\b'
says cold.d memprof-plugin.so

for mode in DIRECT NODIRECT DEPEND; do
    export CCACHE_DIR=$PWD/$mode
    for heap in hot cold hot cold; do
        plan $heap
        env "CCACHE_$mode=1" ccache "${compile[@]}"
        cmp app.o $heap.o
    done
    echo >>tree/lib/memprof/memprof-plugin.so
    plan cold
    env "CCACHE_$mode=1" ccache "${compile[@]}"
    ccache --print-stats >statistics
    says statistics '^cache_miss\s3$'
done

# Any other caller gets clang's output.
"${compile[@]}" -E -o app.i
never_says app.i memprof-plugin
