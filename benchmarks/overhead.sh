# shellcheck shell=bash disable=SC2154
# Native, stock and memprof builds of each workload, run in turn. Sourced by scripts/bench.

programs=(duktape json stb maps matrix)
other_programs=(database sparse)
variants=(native stock memprof)

# Stock gets the flags that its documentation asks for, without which it loses its stacks.
stock_flags=(-fmemory-profile -gmlt -fdebug-info-for-profiling -fno-omit-frame-pointer
    -mno-omit-leaf-frame-pointer -fno-optimize-sibling-calls)

# build_variants NAME: skips the builds that are newer than all that they are made from.
build_variants() {
    local name=$1 jobs=() job
    is_fresh "$name-native" "$benchmarks" ||
        { build_workload "$name" "$name-native" "$stock_clang" -O2 & jobs+=($!); }
    is_fresh "$name-stock" "$benchmarks" ||
        { build_workload "$name" "$name-stock" "$stock_clang" -O2 "${stock_flags[@]}" & jobs+=($!); }
    is_fresh "$name-memprof" "$benchmarks" "$build/lib" "$build/bin" ||
        { build_workload "$name" "$name-memprof" "$our_clang" -O2 -fmemprof-runtime & jobs+=($!); }
    for job in "${jobs[@]}"; do
        wait "$job"
    done
}

# run_in_turn NAME VARIANT...: leaves NAME-VARIANT.results, and fails unless the outputs agree.
run_in_turn() {
    local name=$1 round variant
    shift
    rm -f "$name"-*.results
    for ((round = 0; round < rounds; round++)); do
        for variant in "$@"; do
            rm -f memprof.profraw.*
            ./measure "$name-$variant.results" "./$name-$variant" >"$name-$variant.output"
            cmp -s "$name-$1.output" "$name-$variant.output" ||
                fail "$name prints something else in its $variant build"
            [[ $variant != stock && $variant != memprof ]] || compgen -G 'memprof.profraw.*' >/dev/null ||
                fail "the $variant build of $name left no profile"
        done
    done
}

print_overhead_heading() {
    printf '%-9s %26s  %26s\n' '' 'CPU time' 'peak memory, MiB'
    printf '%-9s %8s %8s %8s  %8s %8s %8s\n' workload 'native s' stock memprof "${variants[@]}"
}

print_overhead_row() {
    local name=$1 variant
    printf '%-9s %8.2f %7.2fx %7.2fx ' "$name" "$(median_of 1 "$name-native.results")" \
        "$(median_ratio 1 "$name-stock.results" "$name-native.results")" \
        "$(median_ratio 1 "$name-memprof.results" "$name-native.results")"
    for variant in "${variants[@]}"; do
        printf ' %8.1f' "$(calculate "$(median_of 2 "$name-$variant.results") / 1024")"
    done
    echo
}

benchmark_overhead() {
    local name stock=() ours=() memory=()
    for name in "${programs[@]}" "${other_programs[@]}" churn; do
        build_variants "$name"
    done
    print_overhead_heading
    for name in "${programs[@]}" "${other_programs[@]}" churn; do
        run_in_turn "$name" "${variants[@]}"
        print_overhead_row "$name"
        memory+=("$(median_ratio 2 "$name-memprof.results" "$name-stock.results")")
        if [[ $name != churn ]]; then
            stock+=("$(median_ratio 1 "$name-stock.results" "$name-native.results")")
            ours+=("$(median_ratio 1 "$name-memprof.results" "$name-native.results")")
        fi
    done
    local stock_mean our_mean
    stock_mean=$(geometric_mean "${stock[@]:0:${#programs[@]}}")
    our_mean=$(geometric_mean "${ours[@]:0:${#programs[@]}}")
    printf '%-18s %7.2fx %7.2fx\n' 'mean of the five' "$stock_mean" "$our_mean" \
        'mean of the seven' "$(geometric_mean "${stock[@]}")" "$(geometric_mean "${ours[@]}")"
    echo
    target "time over the five programs" "$our_mean" '<=' 1.20
    target "time over the seven" "$(geometric_mean "${ours[@]}")" '<=' 1.25
    target "time at worst" "$(greatest "${ours[@]}")" '<=' 1.6
    target "time on churn" "$(median_ratio 1 churn-memprof.results churn-native.results)" '<=' 2
    target "overhead as a share of stock's" "$(calculate "($our_mean - 1) / ($stock_mean - 1)")" \
        '<=' 0.333
    target "churn, times faster than stock" \
        "$(median_ratio 1 churn-stock.results churn-memprof.results)" '>=' 2.5
    target "peak memory over stock's, at worst" "$(greatest "${memory[@]}")" '<=' 1.25
    target "peak memory over stock's, on average" "$(geometric_mean "${memory[@]}")" '<' 1
}

# Compile time and code size. Building is slow, so there are at most three rounds.
benchmark_build() {
    local name round variant times=() sizes=()
    printf '%-9s %17s %21s\n' '' 'CPU seconds' 'KiB of code'
    printf '%-9s %8s %8s %10s %10s\n' workload stock memprof stock memprof
    for name in json stb maps; do
        rm -f build-*.results
        local file=("$workloads_source/$name".c*)
        for ((round = 0; round < rounds && round < 3; round++)); do
            ./measure build-stock.results "$stock_clang" -O2 "${stock_flags[@]}" -c "${file[0]}" -o stock.o
            ./measure build-memprof.results "$our_clang" -O2 -fmemprof-runtime -c "${file[0]}" -o memprof.o
        done
        local -A code=()
        for variant in stock memprof; do
            code[$variant]=$(size -A "$variant.o" | awk '/^\.text/ { sum += $2 } END { print sum / 1024 }')
        done
        printf '%-9s %8.2f %8.2f %10.1f %10.1f\n' "$name" "$(median_of 1 build-stock.results)" \
            "$(median_of 1 build-memprof.results)" "${code[stock]}" "${code[memprof]}"
        times+=("$(median_ratio 1 build-memprof.results build-stock.results)")
        sizes+=("$(calculate "${code[memprof]} / ${code[stock]}")")
    done
    echo
    target "compile time over stock's" "$(geometric_mean "${times[@]}")" '<=' 1
    target "code size over stock's" "$(geometric_mean "${sizes[@]}")" '<=' 1
}
