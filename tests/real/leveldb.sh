# shellcheck shell=bash
# LevelDB, which is C++ with a background thread, by CMake. Its build finds tcmalloc, and links it.
# shellcheck source=tests/real/loop.sh
source "${tests:?}/real/loop.sh"

own_tests=(c_test table_test)

build_program() {
    unpack leveldb tree
    cmake -S tree -B tree/out -G Ninja -DCMAKE_CXX_STANDARD=17
    cmake --build tree/out --target db_bench "${own_tests[@]}"
}

test_program() {
    local name
    for name in "${own_tests[@]}"; do
        TEST_TMPDIR=$PWD "tree/out/$name"
    done
}

use_program() {
    observed tree/out/db_bench --db=database --num=50000 --benchmarks=fillseq,readrandom >bench
    grep -o '([0-9]* of [0-9]* found)' bench
}

check_report() {
    allocates 'Arena::AllocateNewBlock.*MemTable::Add' '.bytes > 50000 * 116'
    # Each read allocates a buffer for its block, and then finds the block in a mapped file.
    allocates 'ReadBlock' '.allocations > 10000 and .accesses == 0'
}

whole_loop
