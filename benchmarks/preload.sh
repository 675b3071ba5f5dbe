# shellcheck shell=bash disable=SC2154
# The preload library on the native builds. Sourced by scripts/bench, after overhead.sh.

sample_interval=524288

# preloaded VARIANT COMMAND...
preloaded() {
    local library=$build/lib/libmemprof-preload.so
    case $1 in
    native) "${@:2}" ;;
    sampled) LD_PRELOAD=$library MEMPROF_OPTIONS=sample_interval=$sample_interval "${@:2}" ;;
    whole) LD_PRELOAD=$library "${@:2}" ;;
    jemalloc) LD_PRELOAD=libjemalloc.so.2 "${@:2}" ;;
    jemalloc_prof)
        LD_PRELOAD=libjemalloc.so.2 MALLOC_CONF=prof:true,lg_prof_sample:19,prof_final:true "${@:2}"
        ;;
    esac
}

# time_preloaded NAME VARIANT...: leaves NAME-VARIANT.results.
time_preloaded() {
    local name=$1 round variant
    rm -f "$name"-*.results
    for ((round = 0; round < rounds; round++)); do
        for variant in "${@:2}"; do
            if [[ $variant == heaptrack ]]; then # its own messages go to stdout
                ./measure "$name-$variant.results" heaptrack -o heaptrack.out "./$name-native" >/dev/null 2>&1
            else
                preloaded "$variant" ./measure "$name-$variant.results" "./$name-native" >"$name-$variant.output"
                cmp -s "$name-native.output" "$name-$variant.output" ||
                    fail "$name prints something else under $variant"
            fi
            rm -f memprof.profraw.* jeprof.* heaptrack.out*
        done
    done
}

# instructions PROGRAM VARIANT: callgrind's count, for a tenth of the work. The variables are set for
# the workload alone, since Valgrind's own programs would load the library too.
instructions() {
    local settings
    mapfile -t settings < <(preloaded "$2" env | grep -E '^(LD_PRELOAD|MEMPROF_OPTIONS|MALLOC_CONF)=')
    valgrind --tool=callgrind --trace-children=yes --callgrind-out-file=/dev/null \
        env "${settings[@]}" "./$1" 10 2>&1 >/dev/null | sed -n 's/.*Collected : //p' | tail -n 1
    rm -f memprof.profraw.* jeprof.*
}

benchmark_sampling() {
    local name times=() counts=() ours theirs counted
    printf '%-9s %21s %21s\n' '' 'memprof over glibc' 'prof over jemalloc'
    printf '%-9s %8s %12s %8s %12s\n' workload time instructions time instructions
    for name in "${programs[@]}" churn; do
        build_variants "$name"
        time_preloaded "$name" native sampled jemalloc jemalloc_prof
        ours=$(median_ratio 1 "$name-sampled.results" "$name-native.results")
        theirs=$(median_ratio 1 "$name-jemalloc_prof.results" "$name-jemalloc.results")
        counted=$(calculate "$(instructions "$name-native" sampled) / $(instructions "$name-native" native)")
        printf '%-9s %7.3fx %11.3fx %7.3fx %11.3fx\n' "$name" "$ours" "$counted" "$theirs" \
            "$(calculate "$(instructions "$name-native" jemalloc_prof) / $(instructions "$name-native" jemalloc)")"
        [[ $name == churn ]] || times+=("$ours") counts+=("$counted")
    done
    echo
    target "time over the five programs" "$(geometric_mean "${times[@]}")" '<=' 1.02
    target "instructions over the five programs" "$(geometric_mean "${counts[@]}")" '<=' 1.02
    target "time on churn" "$ours" '<=' 1.10
    target "instructions on churn" "$counted" '<=' 1.10
}

benchmark_preload() {
    local name all_ours=() all_theirs=() ours theirs
    printf '%-9s %9s %9s\n' workload memprof heaptrack
    for name in "${programs[@]}" churn; do
        build_variants "$name"
        time_preloaded "$name" native whole heaptrack
        ours=$(median_ratio 1 "$name-whole.results" "$name-native.results")
        theirs=$(median_ratio 1 "$name-heaptrack.results" "$name-native.results")
        printf '%-9s %8.2fx %8.2fx\n' "$name" "$ours" "$theirs"
        [[ $name == churn ]] || all_ours+=("$ours") all_theirs+=("$theirs")
    done
    echo
    target "overhead as a share of heaptrack's, over the five programs" \
        "$(calculate "($(geometric_mean "${all_ours[@]}") - 1) / ($(geometric_mean "${all_theirs[@]}") - 1)")" '<=' 0.333
    target "the same on churn" "$(calculate "($ours - 1) / ($theirs - 1)")" '<=' 0.333
}
