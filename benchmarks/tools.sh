# shellcheck shell=bash disable=SC2154
# The memprof command on large profiles. Sourced by scripts/bench, after overhead.sh.

benchmark_report() {
    local digits round
    build_variants contexts
    printf '%9s %22s %22s\n' contexts 'memprof report' 'llvm-profdata merge'
    for digits in 5 6; do
        rm -f memprof.profraw.* "report-$digits.results" "profdata-$digits.results"
        ./contexts-memprof "$digits" >/dev/null
        for ((round = 0; round < rounds && round < 3; round++)); do # the peer is slow
            ./measure "report-$digits.results" "$build/bin/memprof" report --by bytes memprof.profraw.* >/dev/null
            ./measure "profdata-$digits.results" "${stock_clang%/*}/llvm-profdata" merge \
                memprof.profraw.* --profiled-binary contexts-memprof -o contexts.indexed
        done
        printf '%9d' $((10 ** digits))
        for round in report profdata; do
            printf ' %9.2f s %6.0f MiB' "$(median_of 1 "$round-$digits.results")" \
                "$(calculate "$(median_of 2 "$round-$digits.results") / 1024")"
        done
        echo
    done
    rm -f memprof.profraw.* contexts.indexed
    echo
    for digits in 5 6; do
        target "times faster than llvm-profdata, at $((10 ** digits))" \
            "$(median_ratio 1 "profdata-$digits.results" "report-$digits.results")" '>=' 5
    done
    # The larger profile's stacks are a frame deeper.
    target "time for ten times the contexts" "$(median_ratio 1 report-6.results report-5.results)" '<=' 13
    target "memory for ten times the contexts" "$(median_ratio 2 report-6.results report-5.results)" '<=' 13
}
