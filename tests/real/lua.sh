# shellcheck shell=bash
# Lua 5.4, by its own makefile. Its sources come without a test suite, so it runs that of LPeg, a C
# module that it loads with dlopen.
# shellcheck source=tests/real/loop.sh
source "${tests:?}/real/loop.sh"

build_program() {
    unpack lua5.4 tree --skip-patches # Debian's makefile would compile everything four times
    make -C tree linux "CC=$CC" "MYCFLAGS=$CFLAGS" "MYLDFLAGS=$LDFLAGS"
    unpack lua-lpeg tree/lpeg
    make -C tree/lpeg linux "CC=$CC $LDFLAGS" LUADIR=../src
}

test_program() {
    make -C tree test
    env -C tree/lpeg ../src/lua test.lua | tail -n 1 | grep -x OK
}

use_program() {
    observed LUA_CPATH='tree/lpeg/?.so' tree/src/lua "$tests/real/workload.lua"
}

check_report() {
    allocates 'luaH_new<luaV_execute' '.allocations == 20002 and .bytes == 20002 * 56'
    allocates 'luaS_createlngstrobj<.*str_rep' '.allocations == 20000 and .classes == ["cold"]'
    allocates 'realloccode<' '.accesses > 0'
}

whole_loop
