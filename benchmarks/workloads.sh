# shellcheck shell=bash
# How to build the workloads. The benchmark and the differential tests both source this.

workloads_source=$(cd "$(dirname "${BASH_SOURCE[0]}")/workloads" && pwd)

# Writes Debian's Duktape to $1, without the three things that make its work differ between runs:
# a sort seeded by the clock, a hash seeded by an address, and a cache indexed by address.
write_deterministic_duktape() {
    local seed='res->hash_seed = (duk_uint32_t) (duk_uintptr_t) res;'
    grep -qF "$seed" /usr/share/duktape/duktape.c || {
        echo "memprof: this version of Duktape seeds its hashes in an unknown way" >&2
        return 1
    }
    {
        printf '%s\n' '#define DUK_COMPILING_DUKTAPE' '#include "duktape.h"' \
            '#undef DUK_USE_LITCACHE_SIZE' \
            'static unsigned fixed_random;' \
            '#define DUK_USE_GET_RANDOM_DOUBLE(udata) ((fixed_random += 40503) % 65536 / 65536.0)'
        sed "s/$seed/res->hash_seed = 1;/" /usr/share/duktape/duktape.c
    } >"$1"
}

# build_workload NAME OUTPUT COMPILER [FLAG...], where COMPILER++ is the C++ compiler.
build_workload() {
    local name=$1 output=$2 compiler=$3
    shift 3
    if [[ -f $workloads_source/$name.cpp ]]; then
        "$compiler++" -std=c++17 -isystem /usr/include/eigen3 "$@" "$workloads_source/$name.cpp" -o "$output"
    elif [[ $name == duktape ]]; then
        write_deterministic_duktape "$output-engine.c" &&
            "$compiler" "$@" -I/usr/share/duktape "$workloads_source/$name.c" "$output-engine.c" \
                -lm -o "$output"
    elif [[ $name == accounts ]]; then
        "$compiler" "$@" "$workloads_source/../../examples/$name.c" -o "$output"
    else
        "$compiler" "$@" "$workloads_source/$name.c" -lm -o "$output"
    fi
}
