# shellcheck shell=bash disable=SC2154
# Our pass and stock's give the same counts on the benchmark's programs.

# shellcheck source=benchmarks/workloads.sh
source "$tests/../benchmarks/workloads.sh"

for name in duktape json stb maps matrix database sparse churn; do
    for level in -O0 -O2; do
        echo "$name $level"
        build_workload "$name" stock memprof-clang -fmemory-profile "$level" &
        build_workload "$name" ours memprof-clang -fmemprof-runtime -fverify-intermediate-code \
            "$level"
        wait $!
        same_counts ./stock ./ours 1
    done
done
