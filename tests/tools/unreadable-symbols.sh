# shellcheck shell=bash disable=SC2154
# Debug information that cannot be read gets one warning, and its frames no lines.
# shellcheck source=tests/tools/forms/helpers.sh
source "$tests/tools/forms/helpers.sh"

# profile NAME COMPILER [FLAG...]
profile() {
    in_folder "$1"
    compile "$2" -g -O2 "${@:3}"
    "$2" "${@:3}" first.o second.o -o app
    run_quietly LD_PRELOAD="$preload" ./app
}

# frames_are EXPECTED [ARGUMENT...]: of the allocation in main, in less than 200 MB.
frames_are() {
    (ulimit -v 200000 && report "${@:2}" memprof.profraw.*)
    json_is "\"$1\"" '.contexts[] | select(.bytes == 112) |
        [.frames[] | select((.module | endswith("app")) and .function != "_start") | "\(.function):\(.line)"] |
        map(sub("^app.0x.*:"; "offset:") | sub("\\(.*\\)"; "") | sub(".*::"; "")) | first(.[:3] | join(" "))'
}

is_whole() {
    frames_are 'make:31 order:39 main:6' "$@"
    never_says stderr .
}

# warns PATTERN [EXPECTED]
warns() {
    frames_are "${2-main:0}"
    says stderr "^memprof: .*$1"
    (($(wc -l <stderr) == 1)) || fail "more than one warning: $(<stderr)"
}

# overwrite FILE SECTION OFFSET BYTES
overwrite() {
    local start
    start=$(readelf -SW "$1" | sed -n "s/.* $2  *[A-Z]*  *[0-9a-f]* \([0-9a-f]*\) .*/\1/p")
    printf '%b' "$4" | dd of="$1" bs=1 seek=$((0x$start + $3)) conv=notrunc status=none
}

profile split clang++ -gsplit-dwarf
mkdir elsewhere
mv first.dwo elsewhere
warns '/first.dwo: it is missing'
is_whole --debug-dir elsewhere
mkfifo first.dwo
warns '/first.dwo: it is not an ELF file'
rm first.dwo
cp second.dwo first.dwo
warns '/first.dwo: it is from another build'
rm first.dwo
pack llvm-dwp
warns '/app.dwp: it is from another build, or lacks a unit'
overwrite app.dwp .debug_cu_index 8 '\xff\xff\xff\x7f'
warns '/app.dwp: a count or size in it reaches past its end'
rm app.dwp
warns '/(first|second).dwo: it is missing \(2 files in all'

for version in 4 5; do
    profile "inlining$version" clang++ "-gdwarf-$version" -gsplit-dwarf -fsplit-dwarf-inlining
    rm first.dwo
    warns '/first.dwo: it is missing' 'make:31 order:39 main:6'
done

# clang gives a .dwo file the same id after an edit that only moves lines.
in_folder moved
cp "$forms"/{*.cpp,stock.h} .
clang++ -g -O2 -gsplit-dwarf -c first.cpp second.cpp
clang++ first.o second.o -o app
run_quietly LD_PRELOAD="$preload" ./app
touch -d '1 minute ago' app
is_whole
sed -i '1i // one more line' first.cpp
clang++ -g -O2 -gsplit-dwarf -c first.cpp
warns '/first.dwo: it is from another build'

for flag in "" --dwarf-5; do
    profile "shared$flag" g++
    share_with_twin ${flag:+"$flag"}
    mkdir elsewhere
    mv common elsewhere
    warns '/common: it is missing'
    is_whole --debug-dir elsewhere
    cp app common
    warns '/common: it is from another build'
done

profile compressed clang++
compress zstd app
cp app whole
overwrite app .debug_info 0 '\x07'
warns '/app: it uses an unknown compression'
cp whole app
overwrite app .debug_info 8 '\x00\x00\x00\x40'
warns '/app: it unpacks to more than the limit'
cp whole app
overwrite app .debug_line 24 'damage'
warns '/app: a compressed section is damaged'

profile damaged clang++
overwrite app .debug_line 4 '\x63'
warns '/app: part of its DWARF is damaged'

profile stale-link clang++
separate app
is_whole
rm app.debug
warns '/app.debug: it is missing' 'offset:0 offset:0'
cp ../damaged/first.o app.debug
warns '/app.debug: it is from another build' 'offset:0 offset:0'

profile no-build-id g++ -Wl,--build-id=none
separate app
is_whole --binary app

profile embedded clang++
cp app whole
embed_symbols app
warns 'has no debug information'
overwrite app .gnu_debugdata 40 'damage'
warns '.gnu_debugdata in .*/app: it is damaged' 'offset:0 offset:0'
head -c 100M /dev/zero | xz -0 >zeros.xz
objcopy --strip-all --add-section .gnu_debugdata=zeros.xz whole app
warns '.gnu_debugdata in .*/app: it unpacks to more than the limit' 'offset:0 offset:0'
