# shellcheck shell=bash disable=SC2154
# A file that cannot be read is named, with the cause, and a failed write loses nothing.
raw=$tests/formats/raw4.profraw
merged=$tests/formats/merged1.memprof

# altered FILE OFFSET BYTES
altered() {
    cp "$1" altered
    printf '%b' "$3" | dd of=altered bs=1 seek="$2" conv=notrunc status=none
}

: >empty
echo 'MIB:1/1/8.00/8/8' >text
refuses 'empty: it is empty' memprof report empty
refuses 'text: it is a text profile' memprof report text
refuses 'missing: No such file' memprof report "$merged" missing
refuses 'true: it is a program' memprof report /bin/true
refuses 'zero: it is not a memprof profile' memprof report /dev/zero
refuses 'Is a directory' memprof report .
for file in "$raw" "$merged"; do
    for size in 3 11 40 $(($(wc -c <"$file") - 1)); do
        head -c "$size" "$file" >short
        refuses 'short: it is cut short' memprof report short
    done
    altered "$file" 8 '\x63'
    refuses 'altered: .*newer' memprof report altered
done
altered "$raw" 48 '\xff\xff\xff\xff\xff\xff'
refuses 'altered: a count or size in it reaches past its end' memprof report altered
altered "$merged" 100 'damage'
refuses 'altered: it is damaged' memprof report altered
report <(cat "$merged")

echo precious >kept
for command in merge 'export --format pprof' 'export --format html' 'export --format folded'; do
    # shellcheck disable=SC2086
    refuses 'empty' memprof $command -o kept empty
    # stderr is a pipe here, since the limit holds for every file.
    bash -c "ulimit -f 0; memprof $command -o kept '$merged' 2>&1; echo status \$?" | cat >said
    says said 'cannot write kept: File too large'
    says said 'status 1'
    # shellcheck disable=SC2086
    refuses 'No space left' memprof $command -o /dev/full "$merged"
done
says kept '^precious$'
[[ -z $(find . -name '.memprof-*') ]] || fail "a draft was left behind"

refuses "no view 'warm'; the views are cold, hot" memprof report --by warm "$merged"
refuses 'whole number' memprof report --top -1 "$merged"
refuses 'not a regular expression' memprof report --filter '(' "$merged"
refuses "no option '--frob'" memprof report --frob "$merged"
refuses 'needs --output' memprof merge "$merged"
refuses "not 'pdf'" memprof export --format pdf -o out "$merged"
refuses 'needs a profile' memprof report
for command in $(memprof --help | sed -n 's/^  \([a-z]*\)  .*/\1/p'); do
    run_quietly memprof "$command" --help
    says stdout "^Usage: memprof $command"
    says stdout '^Example:'
    never_says stdout '.{81}'
done
