# shellcheck shell=bash disable=SC2154
# The drivers work as CC and CXX, with warnings as errors.
project=$tests/driver/project

check_program() {
    run_quietly "$1"
    expect 'from_library<main' allocations=1 accesses=17
}

flags='-fmemprof-runtime -Werror'
CC=memprof-clang CXX=memprof-clang++ CFLAGS=$flags CXXFLAGS=$flags \
    cmake -S "$project" -B cmake -DCMAKE_BUILD_TYPE=Release
cmake --build cmake
check_program cmake/app

# Meson links libraries with --no-undefined and --as-needed.
CC='memprof-clang -fmemprof-runtime' CXX='memprof-clang++ -fmemprof-runtime' \
    meson setup meson "$project"
meson compile -C meson
check_program meson/app

eval "$(memprof env)"
make -f "$project/Makefile" VPATH="$project" CC=clang CXX=clang++ CFLAGS="$flags" \
    CXXFLAGS="$flags" LDFLAGS="$flags"
check_program ./app
