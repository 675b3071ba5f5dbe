# shellcheck shell=bash
# Redis with libc's allocator, by its own makefiles.
# shellcheck source=tests/real/redis_common.sh
source "${tests:?}/real/redis_common.sh"

build_program() {
    unpack redis tree
    make -C tree MALLOC=libc
}

test_program() {
    test_redis 21100 unit/type/hash unit/type/string unit/keyspace unit/functions
}

check_report() {
    check_data_structures
    allocates 'zslCreateNode<zslInsert' 'any(.classes[]; . == "hot")'
    allocates 'createStringObject<debugCommand' 'any(.classes[]; . == "cold")'
}

whole_loop
