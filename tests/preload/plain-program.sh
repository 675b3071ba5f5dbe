# shellcheck shell=bash disable=SC2154
# A program that was built without us, and without frame pointers, gives all but its accesses.
# shellcheck disable=SC2034 # the helpers read it
source=$tests/preload/plain_program.c

build_native -O2 -g -fomit-frame-pointer -fno-optimize-sibling-calls
run_quietly LD_PRELOAD="$preload" ./native

expect 'kept<outer<main' allocations=2 bytes=300 accesses=0 live_blocks=2
expect '.*getdelim<.*main' allocations=2

expect spike 'peak_bytes>=20000000' live_blocks=0 'lifetime_ms>=20'

report memprof.profraw.*
json_is '[false,["unmeasured"],[null]]' \
    '[.accesses_measured, ([.contexts[].class] | unique), ([.contexts[].accesses] | unique)]'

memprof report memprof.profraw.* >text
says text 'Accesses were not measured'
never_says text 'cold|untouched'

for view in cold hot untouched; do
    refuses 'accesses were not measured' memprof report --by "$view" memprof.profraw.*
done

(ulimit -v 120000 && run_quietly LD_PRELOAD="$preload" ./native)
expect kept allocations=2
expect '\(run\)' unrecorded=0

llvm-nm -D "$preload" >symbols
says symbols 'W malloc'
never_says symbols '[WT] (memcpy|strlen|printf)$'

# One with the runtime, ours or stock's, is profiled once, and by that.
build -O2
run_quietly LD_PRELOAD="$preload" ./app
expect_files 1
expect kept allocations=2 accesses=10

run memprof run -o saved -- sh -c './app; ./app; true'
report saved
json_is '[4,20]' '[of("kept")] | [(map(.allocations) | add), (map(.accesses) | add)]'

build_native -O2 -g -fmemory-profile -o stock
run_quietly LD_PRELOAD="$preload" ./stock
expect_files 1
report --binary stock memprof.profraw.*
says report.json "Stock's runtime"

# One that cannot be seen still runs, and the reason is given.
build_native -static -o static
run memprof run ./static
says stderr 'static cannot be profiled: it is linked statically'

build_native -DOWN_MALLOC -o own
run memprof run ./own
says stderr 'own cannot be profiled, because it has its own malloc'

run memprof run /usr/bin/chage --help
(($(id -g) == $(stat -c %g /usr/bin/chage))) || says stderr 'set-uid or set-gid'

build_native -no-pie -fno-pic -DTAKES_ADDRESS -o fixed
run_quietly LD_PRELOAD="$preload" ./fixed
expect kept allocations=2
