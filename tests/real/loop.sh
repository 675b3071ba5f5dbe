# shellcheck shell=bash
# What the recipes share. A recipe defines these, and then calls whole_loop:
#   build_program   unpacks and builds in ./tree, with the CC, CXX and flags in the environment
#   test_program    runs the program's own tests
#   use_program     gives it some typical work, as `observed COMMAND...`
#   check_report    looks for its data structures in ./report.json
: "${build:?}"

# unpack PACKAGE DIRECTORY. apt has checked the files already.
unpack() {
    rm -rf "$2"
    dpkg-source --no-check --no-copy -x "$build/real/sources/$1"_*.dsc "$2" >/dev/null
}

# built_with FLAG
built_with() {
    echo "== building with $1"
    CC=memprof-clang CXX=memprof-clang++ CFLAGS="-O2 $1" CXXFLAGS="-O2 $1" LDFLAGS=$1 \
        MAKEFLAGS=-j$(nproc) build_program 2>&1 | tee build.log
    never_says build.log 'memprof: '
}

# observed COMMAND...: the process that we want to know about, unlike its clients and helpers.
observed() {
    env "${observation[@]}" "$@" 2>>observed.stderr
}

# used_with NAME=VALUE...: what the program prints goes to ./used, and its messages to ./observed.stderr.
used_with() {
    local observation=("$@")
    : >observed.stderr
    use_program >used
}

# allocates STACK_PATTERN CONDITION: of the contexts whose "leaf<caller<..." has a match, the sums of
# .allocations, .bytes and .accesses and the set of .classes meet a condition in jq's language.
allocates() {
    json_is true "[.contexts[] | select(names | test(\"$1\"))] |
        {allocations: map(.allocations) | add, bytes: map(.bytes) | add, accesses: map(.accesses) | add,
         classes: map(.class) | unique} | if .allocations > 0 and ($2) then true else . end"
}

# profile_program [NAME=VALUE...]: leaves ./program.memprof and ./report.json.
# shellcheck disable=SC2120
profile_program() {
    used_with "$@" "MEMPROF_OPTIONS=log_path=$PWD/profiles/use"
    never_says observed.stderr memprof:
    memprof merge -o program.memprof profiles/use.* 2>stderr
    never_says stderr .
    memprof report --top 5 program.memprof
    report --full program.memprof
    check_report
}

# heap_has_its_class CLASS: the layout library put at least half as many bytes there as the profile has of it.
heap_has_its_class() {
    local placed_bytes
    placed_bytes=$(sed -n "s/.*memprof: $1 *heap: \([0-9]*\) bytes.*/\1/p" observed.stderr)
    json_is true "[.contexts[] | select(.class == \"$1\").bytes] | add | if . > 0 and . <= 2 * $placed_bytes then true else . end"
}

whole_loop() {
    built_with -fmemprof-runtime
    MEMPROF_OPTIONS=log_path=$PWD/profiles/tests test_program
    report profiles/tests.*
    json_is true '.totals.accesses > 0'
    profile_program
    mv used used.profiled

    memprof layout -o plan program.memprof
    built_with "-fmemprof-use=$PWD/plan"
    test_program
    used_with MEMPROF_OPTIONS=print_layout=1
    grep -o 'memprof: .*' observed.stderr
    diff used.profiled used
    heap_has_its_class hot
    heap_has_its_class cold
}
