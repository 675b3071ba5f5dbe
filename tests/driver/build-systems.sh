# shellcheck shell=bash disable=SC2154
# The drivers work as CC and CXX, with warnings as errors.
project=$tests/driver/project

check_program() {
    run_quietly "$1"
    expect 'from_library<main' allocations=1 accesses=17
}

flags='-fmemprof-runtime -Werror'

# LTO needs LLVM's archiver, and from 3.28 CMake scans C++20 sources with clang-scan-deps.
build_with_cmake() {
    CC=$1 CXX=$1++ CFLAGS=$flags CXXFLAGS=$flags LDFLAGS=-fuse-ld=lld \
        cmake -S "$project" -B "$1" -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_STANDARD=20 \
        -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON
    cmake --build "$1"
    check_program "$1/app"
}
build_with_cmake memprof-clang
says memprof-clang/CMakeCache.txt "^CMAKE_CXX_COMPILER_AR:FILEPATH=$build/bin/"
memprof-clang-scan-deps -format=p1689 -- "$build/bin/memprof-clang++" -fmemprof-runtime -std=c++20 \
    -I"$tests/support" -x c++ "$project/main.cpp" -c -o scanned.o -MD -MF scanned.d >scanned.json
json_is '"scanned.o"' '.rules[0]["primary-output"]' scanned.json
says scanned.d test.h

# Meson links libraries with --no-undefined and --as-needed.
CC='memprof-clang -fmemprof-runtime' CXX='memprof-clang++ -fmemprof-runtime' \
    meson setup meson "$project"
meson compile -C meson
check_program meson/app

eval "$(memprof env)"
build_with_cmake clang
make -f "$project/Makefile" VPATH="$project" CC=clang CXX=clang++ CFLAGS="$flags" \
    CXXFLAGS="$flags" LDFLAGS="$flags"
check_program ./app
