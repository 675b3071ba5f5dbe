# shellcheck shell=bash disable=SC2154
# A small merged file that unpacks to a great deal is refused in little memory.

# merged_with BYTES: a body that starts so, and goes on with 64 MiB of zeros.
merged_with() {
    printf '\x89MEMPROF\x01\0\0\0' >large
    { printf '%b' "$1" && head -c 64M /dev/zero; } | gzip -1 >>large
}

is_refused() {
    (ulimit -v 40000 && refuses "large: $1" memprof report large)
}

one_run='\x01\x01\0\0\0\0\0\0'
many='\x80\x80\x80\x04' # 2^23
merged_with ''
is_refused 'it holds no run'
merged_with "$many"
is_refused 'a list in it is longer than the limit'
merged_with "$one_run\x01\x80\x80\x80\x10"
is_refused 'a name in it is longer than the limit of 16 MiB'
merged_with "$one_run\0\0\0\0\0\x01\0\0\x01\0\0$many"
is_refused 'a stack in it is deeper than 4096 frames'
merged_with "$one_run"
is_refused 'something else follows its contexts'

# The last four bytes of a gzip stream give its size, here 3 GiB.
{ head -c 4M /dev/zero; printf '\0\0\0\xc0'; } >>large
is_refused 'it is cut short, or unpacks to more than the limit of 2 GiB'
