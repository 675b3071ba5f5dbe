# shellcheck shell=bash disable=SC2154,SC2016
# Debian's programs give the same output and status under memprof run, sampled or not.

# same_when_profiled LEAST_RUNS COMMAND...
same_when_profiled() {
    local status=0 interval
    "${@:2}" >expected || status=$?
    for interval in 0 4096; do
        rm -f saved
        run_expecting "$status" memprof run --sample "$interval" -o saved -- "${@:2}"
        cmp expected stdout
        never_says stderr 'cannot|missing'
        report saved
        json_is true ".runs >= $1 and .totals.bytes > 100000 and (.accesses_measured | not)"
        # Whole stacks end in the loader, a thread's start or the program's. Without libc6-dbg, a thread's
        # start is two frames in libc that have no names.
        json_is true '[.contexts[] | select(.cut or (names | test("start|ld-linux|_dl_|clone|(<libc.so[^<]*){2}$")))]
            as $whole | ($whole | length) > 0.95 * (.contexts | length)'
    done
}

seq 400000 | sed 's/.*/& line/' >lines
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
git init -q repository
cp lines repository/
git -C repository add lines
git -C repository -c user.name=test -c user.email=test@localhost commit -qm lines

same_when_profiled 2 /usr/bin/python3 -c '
import json, subprocess, sys, threading
threads = [threading.Thread(target=lambda: json.dumps(list(range(50000)))) for _ in range(4)]
[thread.start() for thread in threads]
[thread.join() for thread in threads]
print(subprocess.check_output(["echo", "child"]))
sys.exit(3)'
same_when_profiled 1 perl -e 'my %h = map { $_ => "x" x 50 } 1 .. 20000; print scalar(keys %h); exit 2'
same_when_profiled 1 git -C repository log --stat
same_when_profiled 1 sort --parallel=4 -r lines
same_when_profiled 4 bash -c 'cat lines | sort -n | head -n 3; exit "${PIPESTATUS[1]}"'
