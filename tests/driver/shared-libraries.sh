# shellcheck shell=bash disable=SC2154
# An instrumented library links on its own, counts in a profiled program, and runs in a plain one.
project=$tests/driver/project
echo '{ global: from_library; local: *; };' >exports.map

for pass in -fmemprof-runtime -fmemory-profile; do
    for linker in bfd lld; do
        flags=(-I"$tests/support" -O2 -Werror "-fuse-ld=$linker")
        memprof-clang "$pass" "${flags[@]}" -fPIC -shared -fvisibility=hidden -Wl,--no-undefined \
            -Wl,-Bsymbolic,--version-script=exports.map "$project/library.c" -o library.so
        memprof-clang++ "$pass" "${flags[@]}" -Wl,--gc-sections,--exclude-libs,ALL \
            "$project/main.cpp" ./library.so -o app
        run_quietly ./app
        expect 'from_library<main' allocations=1 accesses=17

        clang++ "${flags[@]}" "$project/main.cpp" ./library.so -o plain
        run_quietly ./plain
        expect_files 0
    done
done

cat >host.c <<'C'
#include <dlfcn.h>
int main(void) {
    char *(*function)(unsigned long) = dlsym(dlopen("./library.so", RTLD_NOW), "from_library");
    return function(80)[0] != 1;
}
C
memprof-clang -fmemprof-runtime host.c -o app
run_quietly ./app
expect 'from_library<main' accesses=14
clang host.c -o plain
run_quietly ./plain
