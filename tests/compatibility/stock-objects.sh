# shellcheck shell=bash disable=SC2154
# Objects from each stock clang link and count exactly, in each of their modes.
source=$tests/compatibility/stock_objects.c

stock() {
    echo "$*"
    "clang-$1" -fmemory-profile -O1 -g -I"$tests/support" -c "$source" -o stock.o "${@:2}"
    memprof-clang -fmemory-profile stock.o -o app
}

exact() {
    run_quietly ./app
    expect freed accesses=1008
    expect live accesses=6
    expect neighbour accesses=0
}

histogram() {
    run MEMPROF_OPTIONS=print_text=1:log_path=stdout ./app
    says stdout "^AccessCountHistogram\[$1 \$"
}

for version in $(stock_versions 14); do
    stock "$version"
    exact
    stock "$version" -mllvm -memprof-use-callbacks
    exact
done

for version in $(stock_versions 19); do
    stock "$version" -mllvm -memprof-histogram -mllvm -memprof-use-callbacks
    exact
    histogram '4]: 1001 1 5 1'
    histogram '2]: 0 6'
done

stock 19 -mllvm -memprof-histogram
exact
histogram '0]:'

stock 22 -mllvm -memprof-histogram
histogram '4]: 256 1 5 1'
histogram '2]: 0 6'
run ./app
says stderr 'lower bounds'

report memprof.profraw.*
json_is '[263,true,6,false]' '[(of("freed"), of("live")) | .accesses, .lower_bound]'

run ./app fork
test "$(grep -c 'lower bounds' stderr)" = 1

stock 22 -fmemory-profile=out -mllvm -memprof-runtime-default-options=print_text=1
run_quietly ./app
says out/memprof.profraw.* 'Recorded MIBs'
