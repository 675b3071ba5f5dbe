# shellcheck shell=bash disable=SC2154
# The cost of -fmemprof-fields, and what following its advice gains. Sourced by scripts/bench.

# dhat_ratio NAME: one run on a tenth of the work, since DHAT is slow. Valgrind's start-up is left out.
dhat_ratio() {
    local scale
    rm -f dhat.results plain.results
    for scale in 0 10; do
        ./measure plain.results "./$1-native" "$scale" >/dev/null
        ./measure dhat.results valgrind -q --tool=dhat --dhat-out-file=/dev/null "./$1-native" "$scale" >/dev/null 2>&1
    done
    paste <(cut -d' ' -f1 dhat.results) <(cut -d' ' -f1 plain.results) |
        awk 'NR == 1 { dhat = $1; plain = $2 } END { print ($1 - dhat) / ($2 - plain) }'
}

benchmark_fields() {
    local name ratios=()
    printf '%-9s %8s %8s\n' workload fields DHAT
    for name in "${programs[@]}"; do
        is_fresh "$name-fields" "$benchmarks" "$build/lib" "$build/bin" ||
            build_workload "$name" "$name-fields" "$our_clang" -O2 -fmemprof-runtime -fmemprof-fields
        build_variants "$name"
        run_in_turn "$name" native fields
        ratios+=("$(median_ratio 1 "$name-fields.results" "$name-native.results")")
        printf '%-9s %7.2fx %7.0fx\n' "$name" "${ratios[-1]}" "$(dhat_ratio "$name")"
    done
    "$stock_clang" -O2 "$root/examples/particles.c" -o particles-native
    "$stock_clang" -O2 -DADVISED "$root/examples/particles.c" -o particles-advised
    run_in_turn particles native advised
    echo
    target "time over native, over the five programs" "$(geometric_mean "${ratios[@]}")" '<=' 4
    target "speed of examples/particles.c after the advice" \
        "$(median_ratio 1 particles-native.results particles-advised.results)" '>=' 1.1
}
