# shellcheck shell=bash disable=SC2154
# A link that asks for the runtime or the layout library gets it, or fails with the reason.
cat >app.c <<'C'
#include "test.h"
int main(void) { free(OPAQUE(strdup(OPAQUE("allocated by libc")))); }
C
export CPATH=$tests/support
echo '{ local: *; };' >local.map
printf '/* { */ ONE {\n global : main; local: *; };\nTWO { } ONE;\n' >named.map
echo 'int main(void); void exit(int); __attribute__((force_align_arg_pointer)) void _start(void) { exit(main()); }' >start.c
echo 'ALL { *; };' >all.map

has_allocator() {
    run MEMPROF_OPTIONS=print_layout=1 ./app
    if [[ $flag == -fmemprof-layout ]]; then
        says stderr 'ordinary heap: [0-9]+ bytes in [1-9]'
    else
        never_says stderr .
        expect '.*main' 'allocations>=1'
    fi
    nm -D app >symbols
    says symbols ' W malloc$'
}

links() {
    echo "$flag $*"
    memprof-clang "$flag" -Werror -o app "$@"
    has_allocator
}

is_refused() {
    refuses "$1" memprof-clang "$flag" -o refused "${@:2}"
    [[ ! -e refused ]]
}

for flag in -fmemprof-runtime -fmemprof-layout; do
    memprof-clang "$flag" -O1 -c app.c
    links app.o -lstdc++ -static-libgcc
    links app.o -Wl,-Bstatic -lstdc++ -Wl,-Bdynamic
    links app.o -nodefaultlibs
    links -nostdlib "$(clang -print-file-name=Scrt1.o)" app.o
    links app.o -no-pie -s
    links -Wl,--version-script,all.map -- app.o
    links app.o -Wl,-Bstatic -ljemalloc -Wl,-Bdynamic -lm
    links app.o -Xlinker "$(clang -print-file-name=libtcmalloc_minimal.a)" -lstdc++
    links app.o -ljemalloc
    for linker in bfd gold lld mold; do
        command -v "ld.$linker" >/dev/null || [[ $linker != gold ]] || continue # binutils has dropped it
        options=("-fuse-ld=$linker" '-Wl,--as-needed,--gc-sections,--exclude-libs,ALL')
        links "${options[@]}" app.o -Wl,--version-script=local.map
        links "${options[@]}" app.o -Xlinker -version-script -Xlinker named.map
    done
    links -O2 -flto -fuse-ld=lld app.c

    is_refused 'does not load the shared libc' app.o -Wl,--no-dynamic-linker
    is_refused 'brings a malloc that replaces ours' app.o -u mallctl -l:libjemalloc_pic.a -lm
    is_refused 'needs 64-bit glibc' app.o --target=x86_64-linux-musl
    ld --verbose -pie | sed -n '/^=====/,/^=====/{/^=====/!p}' |
        sed 's,^ *[.]preinit_array ,/DISCARD/ : { *(.preinit_array) }\n&,' >discards.ld
    is_refused 'left out .preinit_array' app.o -fuse-ld=bfd -T discards.ld

    # A configure script must find no function that libc lacks.
    echo 'char reallocf(void); int main(void) { return reallocf(); }' >probe.c
    run_expecting 1 memprof-clang "$flag" probe.c -o probe
    says stderr 'undefined.*reallocf'
done

flag=-fmemprof-runtime
memprof-clang "$flag" -c app.c
links -nostartfiles start.c app.o

# The flag only when compiling.
memprof-clang app.o -o app
has_allocator
memprof-clang "$flag" -flto -c app.c
memprof-clang -flto -fuse-ld=lld app.o -o app
has_allocator
refuses 'with -static' memprof-clang -static app.o
printf 'memprof-layout 1\ncold main app.c +0:30 ~strdup\n' >plan
memprof-clang -fmemprof-use=plan -c app.c
run memprof-clang app.o -o app
says stderr 'plan will have no effect'
