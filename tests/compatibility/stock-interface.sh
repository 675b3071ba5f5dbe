# shellcheck shell=bash disable=SC2154
# A program that uses stock's interface, with clang's own headers, does the same on both runtimes.
source=$tests/compatibility/stock_interface.cpp

clang++ -fmemory-profile -O1 -g -fno-omit-frame-pointer -w -I"$tests/support" "$source" -o stock
build -O1 -w -fno-memprof-runtime -fmemory-profile

alike() {
    local status=0
    rm -rf memprof.profraw.* elsewhere
    MEMPROF_OPTIONS=$1 ./stock "$2" >stock.stdout 2>stock.stderr || status=$?
    rm -rf elsewhere
    run_expecting "$status" "MEMPROF_OPTIONS=$1" ./app "$2"
    diff stock.stdout stdout
    for pattern in "${@:3}"; do
        says stock.stderr "$pattern"
        says stderr "$pattern"
    done
}

alike '' queries
says stdout 'installed 5 0'
expect unaligned accesses=6

alike '' symbols
says stdout '^in symbols .*stock_interface.cpp:[0-9]+'
says stdout '^1 1 0$'

alike '' paths
test -s elsewhere/profile.*
expect_files 0

alike print_text=1 descriptor 'Recorded MIBs'

alike log_path=stderr:print_text=1 statistics '^Stats: 3M malloced \(0M for overhead\) by [0-9]+ calls' \
    '^Stats: 0M realloced by 0 calls' '^Stats: StackDepot: [0-9]+ ids; '

alike allocator_may_return_null=0:exitcode=9:log_path=stderr:print_text=1 huge \
    'requested allocation size 0x20000000000 exceeds maximum supported size of 0x10000000000' \
    'SUMMARY: MemProfiler: allocation-size-too-big'

alike allocator_may_return_null=1:max_allocation_size_mb=1:log_path=stderr:print_text=1 large \
    'WARNING: MemProfiler failed to allocate 0x200000 bytes'

alike allocator_may_return_null=1:log_path=stderr:print_text=1 new out-of-memory
alike allocator_may_return_null=0:abort_on_error=1 misaligned

alike allocator_frees_and_returns_null_on_realloc_zero=0 zero
alike '' zero

alike handle_segv=1 crash DEADLYSIGNAL
expect_files 1
alike handle_segv=0 crash
expect_files 0
alike handle_abort=1:exitcode=4 abort DEADLYSIGNAL

# Every option of stock's is known, or is listed as ignored; included files are read in place.
MEMPROF_OPTIONS=help=1 ./stock none 2>&1 | sed -n 's/^\t\([a-z0-9_]*\)$/\1/p' >names
run MEMPROF_OPTIONS=help=1 ./app none
mv stderr help
test "$(wc -l <names)" -gt 90

is_documented_and_accepted() {
    says "$tests/../docs/compatibility.md" "\`$1\`"
    run_quietly "MEMPROF_OPTIONS=$1=1" ./app none
}

for name in $(<names); do
    grep -qx $'\t'"$name" help || is_documented_and_accepted "$name"
done

for name in stock app; do
    printf 'print_text=1\r\nprint_terse=0 log_path=stderr\n' >"$name.options"
done

alike 'log_path=x:include=%b.options:include_if_exists=missing:print_terse=1' none '^MIB:[0-9]+/1/64.00/64/64/'

run MEMPROF_OPTIONS=include=missing ./app none
says stderr "cannot read options from 'missing'"

echo include=loop >loop
run MEMPROF_OPTIONS=include=loop ./app none
says stderr 'Too many levels'

alike "print_text=1:log_path=stderr:demangle=0:strip_path_prefix=$tests/" none \
    ' in _ZL7mangledv compatibility/stock_interface.cpp:[0-9]+:[0-9]+$'

# The text has the same lines, number for number.
# Stock sometimes asks its symbolizer about a garbage frame, which complains.
shapes() {
    sed -E 's/0x[0-9a-f]+/X/g; s/[0-9]+/N/g; s/\t(X-X)\t.*/\1/; s/(#N X) .*/\1/' <(grep -v "llvm-symbolizer.*: error:" "$1") | sort -u
}

for terse in 0 1; do
    alike print_text=1:print_terse=$terse:print_module_map=1:log_path=stderr none 'MIB'
    diff <(shapes stock.stderr) <(shapes stderr)
done
