# shellcheck shell=bash disable=SC2154
# The driver's handling of command lines.
cat >app.c <<'C'
#include "test.h"
ALLOCATOR(block)
NAMED char *tail_caller(void) { return block(8); }
int main(void) { touch(tail_caller(), 5); }
C
export CPATH=$tests/support

ours() {
    memprof-clang -fmemprof-runtime -Werror "$@"
}

profiles() {
    run_quietly ./app
    expect 'block<tail_caller<main' accesses=5
    rm app
}

refuses() {
    run_expecting 1 memprof-clang "${@:2}" app.c -o app
    says stderr "^memprof: .*$1"
}

# Without our flags it is clang.
diff <(memprof-clang -### -c -O2 app.c 2>&1) <(clang -### -c -O2 app.c 2>&1)
diff <(memprof-clang++ --version) <(clang++ --version)
memprof-clang -fmemprof-runtime -fno-memprof-runtime -fmemprof-update=atomic app.c -o app
run_quietly ./app
expect_files 0

for level in -O0 -O1 -O2 -O3 -Os; do
    ours "$level" -fomit-frame-pointer -fno-asynchronous-unwind-tables app.c -o app
    profiles
done
ours -x c - -o app <app.c
profiles
ours app.c -lstdc++ -o app
profiles
ours -o app -- app.c
profiles
ours -c app.c -o first.o
ours -r first.o -o app.o
ours app.o -o app
profiles
ours -S app.c -o app.s
ours -fmemprof-update=atomic -c app.s -o app.o
ours app.o -Xlinker -E -o app
profiles
ours app.c -Wl,--build-id=none -o app
readelf -n app >notes
says notes 'Build ID'

# Steps that link nothing.
ours -E app.c -o app.i
says app.i tail_caller
ours -fsyntax-only app.c
ours -MM app.c >dependencies
says dependencies test.h
ours -x c-header "$tests/support/test.h" -o test.pch
ours -include-pch test.pch app.c -o app
profiles
memprof-clang -fmemprof-runtime -v 2>version
says version 'clang version'

# Response files: nested, quoted, with Windows line ends, and longer than exec allows.
printf '\xef\xbb\xbf-fmemprof-runtime\r\n"-DTEXT=\\"a b\\""\r\n' >'inner file'
{
    printf '%s\n' "'@inner file'" 'app.c -o app'
    printf -- '-L/a/directory/that/is/not/there/%0200d\n' $(seq 15000)
} >outer
memprof-clang @outer
profiles
echo TEXT | memprof-clang '@inner file' -E - >expanded
says expanded '^"a b"$'
echo @loop >loop
refuses 'includes itself' @loop

# Debug information is never less than enough, nor less than was asked for.
debug_kind() {
    ours -### -c app.c "$@" 2>&1 | grep -o 'debug-info-kind=[a-z-]*'
}
[[ $(debug_kind) == *line-tables-only && $(debug_kind -g -g0) == *line-tables-only ]]
[[ $(debug_kind -g) == *constructor && $(debug_kind -g0 -gdwarf-4) == *constructor ]]

refuses 'with -static' -fmemprof-runtime -static
refuses 'with -static-pie' -fmemory-profile -static-pie
refuses 'with -fsanitize=address' -fsanitize=address -fmemprof-runtime
refuses 'with -fsanitize=thread' -fmemprof-runtime -fsanitize=thread,leak -fno-sanitize=leak
refuses 'unknown flag .-fmemprof-update=often' -fmemprof-runtime -fmemprof-update=often
refuses 'needs -fmemprof-runtime' -fmemory-profile -fmemprof-update=atomic
ours -fsanitize=address -fno-sanitize=all app.c -o app
profiles

# A tree in an awkward place.
tree="$PWD/it's a, \$tree"
cmake --install "$build" --prefix installed >/dev/null
mv installed "$tree"
(
    eval "$("$tree/bin/memprof" env)"
    [[ $(command -v clang) == "$tree"/* ]]
    clang -fmemprof-runtime -fmemprof-update=atomic app.c -o app
)
profiles
