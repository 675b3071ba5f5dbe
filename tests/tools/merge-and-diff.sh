# shellcheck shell=bash disable=SC2154
# Merging gives the same in any order and grouping, counts a run once, and needs no binary
# afterwards. diff finds contexts again in an edited program.
source=$tests/tools/merge_and_diff.c

build -O1

for size in 100 300 200; do
    run_quietly MEMPROF_OPTIONS=dump_signal=USR2 ./app $size
    mkdir $size
    mv memprof.profraw.* $size/
done

memprof merge -o all 100/* 200/* 300/*
memprof merge -o a 300/*
memprof merge -o bc 200/* 100/*
memprof merge -o again bc a a

report 100/* 200/* 300/*
mv report.json raw.json
rm app

report all
never_says stderr .
cmp report.json raw.json
report again
cmp report.json raw.json

json_is '[6,[3,600,100,300,21,12]]' \
    '[.runs, (of("varying") | [.allocations, .bytes, .min_size, .max_size, .accesses, .child_accesses])]'

memprof merge -o ab 300/* 100/* 2>stderr
refuses 'cannot be taken apart' memprof report ab bc

{ echo; echo; cat "$source"; } >edited.c
memprof-clang -fmemprof-runtime -O2 -I"$tests/support" edited.c -o app
run ./app 330
memprof merge -o b memprof.profraw.*

memprof diff --json a b >report.json
json_is '[1300,1330,[["varying",300,330]]]' '[.old, .new, [.changes[] | [.frames[0].function, .old, .new]]]'

run memprof diff a b
says stdout '^  1. \+30 B allocated: 300 B -> 330 B \(\+10.0%\)'
says stdout 'varying +edited.c'

run memprof diff --threshold 3% a b
run_expecting 1 memprof diff --threshold 2 a b
says stderr 'threshold of 2%'

run memprof diff --threshold 30B a b
run_expecting 1 memprof diff --threshold 29B a b
run memprof diff --threshold 0 b a

run memprof diff --by count --threshold 0 a b
run_expecting 2 memprof diff a missing
run_expecting 2 memprof diff --threshold lots a b
