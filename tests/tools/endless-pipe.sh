# shellcheck shell=bash disable=SC2154
# A pipe that starts as a profile and never ends is refused at the limit, before memory runs out.
ulimit -v $((3 << 20))
refuses 'longer than the limit of 2 GiB for a pipe' \
    memprof report <(cat "$tests/formats/raw4.profraw" /dev/zero || true)
