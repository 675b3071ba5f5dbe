# shellcheck shell=bash disable=SC2154
# The programs that test the linked runtime's manners behave the same with the preloaded one.

# compare SOURCE ARGUMENT...: one run for each argument, recording everything and then sampling.
compare() {
    local argument interval status
    "$(compiler_for "$1" clang)" -O1 -w -I"$tests/support" -I"$build/include" "$tests/$1" -o native
    for argument in "${@:2}"; do
        status=0
        { ./native "$argument" >expected 2>&1 || status=$?; } 2>/dev/null
        for interval in 0 64; do
            echo "$1 $argument $interval"
            run_expecting "$status" LD_PRELOAD="$preload" MEMPROF_OPTIONS=sample_interval=$interval \
                ./native "$argument"
            cat stderr stdout | diff expected -
            compgen -G 'memprof.profraw.*' >/dev/null || fail "no profile"
        done
    done
}

compare processes/ways-to-end.c return _exit quick_exit pthread_exit abort segv overflow_in_thread \
    overflow_in_malloc exit_in_handler kill_from_thread
compare processes/signal-actions.c all
compare processes/jump-from-overflow.c all
compare allocator/replaced-functions.cpp all
