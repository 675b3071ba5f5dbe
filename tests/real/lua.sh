# shellcheck shell=bash
# Lua 5.4, by the makefile that Debian gives it: through libtool, and with a version script that hides
# malloc. Its sources have no test suite, so it runs that of LPeg, a C module that it loads with dlopen.
# shellcheck source=tests/real/loop.sh
source "${tests:?}/real/loop.sh"

libtool='LIBTOOL=libtool --tag=disable-shared'

build_program() {
    unpack lua5.4 tree
    echo '#define DEB_HOST_MULTIARCH "none"' >tree/src/lua5.4-deb-multiarch.h # as debian/rules would
    # The makefile is not safe in parallel.
    # Each file is also compiled as C++, for a second library, and has other function names there.
    make -j1 -C tree linux "$libtool" "CC=$CC" "CXX=$CXX" "MYCFLAGS=$CFLAGS" "MYLDFLAGS=$LDFLAGS"
    unpack lua-lpeg tree/lpeg
    make -C tree/lpeg linux "CC=$CC $LDFLAGS" LUADIR=../src
}

test_program() {
    make -C tree test "$libtool"
    env -C tree/lpeg ../src/lua5.4 test.lua | tail -n 1 | grep -x OK
}

use_program() {
    observed LUA_CPATH='tree/lpeg/?.so' tree/src/lua5.4 "$tests/real/workload.lua"
}

check_report() {
    allocates 'luaH_new<luaV_execute' '.allocations == 20002 and .bytes == 20002 * 56'
    allocates 'luaS_createlngstrobj<.*str_rep' '.allocations == 20000 and .classes == ["cold"]'
    allocates 'realloccode<' '.accesses > 0'
}

whole_loop
