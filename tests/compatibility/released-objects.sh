# shellcheck shell=bash disable=SC2154
# Code that version 0.1.0 instrumented or planned works with today's libraries: in an executable,
# and in a shared library under a linked host, a preloaded host and a host without the profiler.
# ALSO-ON: aarch64
released=$tests/compatibility/released
processor=$(uname -m)
preloading=LD_PRELOAD=$preload
if is_emulated; then
    processor=aarch64
    preloading=QEMU_SET_ENV=LD_PRELOAD=$build/lib/memprof/aarch64/libmemprof-preload.so
fi

# shellcheck source=tests/compatibility/released/symbols.sh
source "$released/symbols.sh"
list_symbols "$build" >symbols.txt
comm -23 "$released/symbols.txt" symbols.txt >missing.txt
[[ ! -s missing.txt ]] || fail "released symbols are gone or changed: $(<missing.txt)"

for file in "$released/$processor"/*.s; do
    clang "${target[@]}" -Qunused-arguments -c "$file"
done
clang "${target[@]}" -g -I"$tests/support" -c "$released/host.c" -o counting-host.o
clang "${target[@]}" -g -I"$tests/support" -c "$released/host.c" -o placing-host.o -DPLANNED

# is_exact MODE PROFILE
is_exact() {
    local -A update_modes=([plain]=1 [atomic]=2 [fields]=5)
    says stdout '^done$'
    read_profiles "$2"
    expect 'open_account<use_account<main' allocations=1 bytes=48 accesses=317
    expect 'open_account<main' allocations=1 accesses=0
    expect '\(run\)' "update_modes=${update_modes[$1]}"
    report "$2"
    json_is '[[0,{}],[317,{"made":"earlier"}]]' '[of("open_account") | [.accesses, .labels]] | sort'
    # A range is one read or write of each field that it overlaps, and so is each active lane.
    [[ $1 != fields ]] ||
        fields_are account 'balance@0=100/101 visits@8=0/100 name@12=2/2 history@32=3/4' --label made
}

memprof-clang "${target[@]}" -fmemprof-runtime counting-host.o plain-pie.o -o app
run_quietly ./app
is_exact plain profiles/memprof.profraw.*

for mode in plain atomic fields; do
    echo "$mode"
    memprof-clang "${target[@]}" -fmemprof-runtime counting-host.o "$mode.o" -o app
    run_quietly ./app
    is_exact "$mode" memprof.profraw.*

    memprof-clang "${target[@]}" -fmemprof-runtime -shared -Wl,--no-undefined "$mode.o" -o counted.so
    memprof-clang "${target[@]}" -fmemprof-runtime counting-host.o ./counted.so -o app
    run_quietly ./app
    is_exact "$mode" memprof.profraw.*

    clang "${target[@]}" counting-host.o ./counted.so -o app
    run_quietly "$preloading" ./app
    is_exact "$mode" memprof.profraw.*

    run_quietly ./app
    says stdout '^done$'
    expect_files 0
done

# A released library asks the loader for the stub by this name.
readelf --dynamic counted.so >dynamic.txt
says dynamic.txt 'NEEDED.*\[libmemprof-stub\.so\]'

clang "${target[@]}" -shared -Wl,--no-undefined planned.o -o planned.so
for code in planned-pie.o planned.o ./planned.so; do
    memprof-clang "${target[@]}" -fmemprof-layout placing-host.o "$code" -o app
    run_quietly ./app
    says stdout '^hot cold ordinary -1$'

    clang "${target[@]}" placing-host.o "$code" -o app
    run_quietly ./app
    says stdout '^ordinary ordinary ordinary 0$'
done
