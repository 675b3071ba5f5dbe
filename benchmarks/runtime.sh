# shellcheck shell=bash disable=SC2154
# Parts of the runtime on their own. Sourced by scripts/bench, after overhead.sh.

benchmark_unwind() {
    is_fresh unwind "$benchmarks/unwind.c" "$build/runtime/libmemprof-core.a" ||
        cc -O2 -fomit-frame-pointer -D_GNU_SOURCE -I"$root/include" -I"$root/runtime" \
            -I"$root/runtime/arch/$(uname -m)" "$benchmarks/unwind.c" \
            "$build/runtime/libmemprof-core.a" -lunwind -o unwind
    local round
    for ((round = 0; round < rounds; round++)); do
        ./unwind
    done >unwind.results
    printf 'a warm walk of %d frames without frame pointers: memprof %.0f ns, libunwind %.0f ns\n\n' \
        "$(median_of 3 unwind.results)" "$(median_of 1 unwind.results)" \
        "$(median_of 2 unwind.results)"
    target "time over unw_backtrace's" "$(awk '{ print $1 / $2 }' unwind.results | median)" '<=' 1
}

benchmark_threads() {
    build_variants threads
    run_in_turn threads "${variants[@]}"
    print_overhead_heading
    print_overhead_row threads
    echo
    target "peak memory of 2,000 threads over stock's" \
        "$(median_ratio 2 threads-memprof.results threads-stock.results)" '<=' 1
}
