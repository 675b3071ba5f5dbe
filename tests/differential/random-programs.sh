# shellcheck shell=bash disable=SC2154
# Our pass and stock's give the same counts on random programs. SEEDS picks others.

compare() {
    local seed=$1
    shift
    echo "seed $seed: $*"
    generate-program "$seed" >program.cpp
    local flags=(-w -fno-strict-aliasing -I"$tests/support" -I"$tests/differential" "$@")
    memprof-clang++ -fmemory-profile "${flags[@]}" program.cpp -o stock &
    memprof-clang++ -fmemprof-runtime -fverify-intermediate-code "${flags[@]}" program.cpp -o ours
    wait $!
    same_counts ./stock ./ours
}

# Masked loads and stores need AVX2.
vectors=()
grep -qw avx2 /proc/cpuinfo && vectors=(-mavx2)
others=(-O1 "-O3 ${vectors[*]}" -Os '-O2 -flto=thin -fuse-ld=lld' '-O2 -flto -fuse-ld=lld')

for seed in ${SEEDS:-1 2 3 4 5}; do
    compare "$seed" -O0
    compare "$seed" -O2
    read -ra flags <<<"${others[seed % ${#others[@]}]}"
    compare "$seed" "${flags[@]}"
done
