# shellcheck shell=bash disable=SC2154,SC2016
# Empty arguments survive response files, and configuration files are read.
cat >app.c <<'C'
#include "test.h"
ALLOCATOR(block)
int main(void) { touch(block(8), COUNT); }
C
export CPATH=$tests/support

counts() {
    memprof-clang -Werror "${@:2}" -o app
    run_quietly ./app
    expect 'block<main' "accesses=$1"
}

echo '-fmemprof-runtime -DCOUNT=1' >short
printf -- '-L/unused/%d\n' $(seq 2000) | cat short - >long
echo '-I "" app.c' >empty
counts 1 @short -I '' app.c
counts 1 @long -I '' app.c @long
counts 1 @long @empty

mkdir -p settings/include
echo '#define COUNT 2' >settings/include/count.h
printf '# -static\n  -fmemprof-\\\nruntime\n@nested\n' >settings/profile.cfg
echo '-include <CFGDIR>/include/count.h' >settings/nested
counts 2 --config settings/profile.cfg app.c
counts 2 --config-user-dir=settings --config=profile.cfg app.c
memprof-clang --config=settings/profile.cfg -fno-memprof-runtime app.c -o app
run_quietly ./app
expect_files 0

# Without this, clang would link its own runtime.
echo '-fmemory-profile -DCOUNT=3 $-Wl,-Map=map' >stock.cfg
counts 3 --config=./stock.cfg app.c
says map memprof-runtime.o
memprof-clang --config=./stock.cfg -Werror -x c-header "$tests/support/test.h" -o test.pch

echo '-fmemprof-runtime' >settings/clang.cfg
echo '-DCOUNT=4' >"settings/$(clang -dumpmachine).cfg"
counts 4 --config-system-dir=settings app.c
counts 5 --config-system-dir=settings --no-default-config -fmemprof-runtime -DCOUNT=5 app.c

echo -static >static.cfg
refuses 'with -static' memprof-clang --config=./static.cfg -fmemprof-runtime app.c
echo @loop.cfg >loop.cfg
refuses 'includes itself' memprof-clang --config=./loop.cfg app.c
refuses 'cannot read the configuration file ./absent' memprof-clang --config=./absent app.c
