#!/usr/bin/env bash
# remake.sh RELEASED_BUILD: writes the assembly files and symbol lists here from a build of version
# 0.1.0 (commit 689e4c7) with LLVM 22. Never give it a newer build: the files stand for what users
# already have.
set -euo pipefail
release=$(realpath "$1")
cd "$(dirname "$0")"

# assemble NAME KEEPS_DEBUG_INFO SOURCE FLAG...
assemble() {
    local strip=(--strip-debug)
    [[ $2 == no ]] || strip=()
    "$release/bin/memprof-clang" "--target=$processor-linux-gnu" -O1 -Werror -S -emit-llvm -o - \
        -fno-ident -fdebug-compilation-dir=. "-ffile-prefix-map=$release/=" -gdwarf-4 "${@:3}" |
        opt-22 "${strip[@]}" | llc-22 --relocation-model=pic --asm-verbose=false -o "$processor/$1.s"
}

for processor in x86_64 aarch64; do
    assemble plain-pie no counted.c -fPIE -fmemprof-runtime=profiles
    assemble plain no counted.c -fPIC -fmemprof-runtime
    assemble atomic no counted.c -fPIC -fmemprof-runtime -fmemprof-update=atomic
    assemble fields yes counted.c -fPIC -fmemprof-runtime -fmemprof-fields
    assemble planned-pie no planned.c -fPIE -fmemprof-use=planned.layout
    assemble planned no planned.c -fPIC -fmemprof-use=planned.layout
done

# shellcheck source=tests/compatibility/released/symbols.sh
source symbols.sh
list_symbols "$release" >symbols.txt
