# shellcheck shell=bash disable=SC2154,SC2016
# scripts/lint-layers fails on an include or a call that goes the wrong way, and on a circle.
mkdir -p docs build clang-plugin layout tools runtime/{low,high}
printf '%s\n' '## Layers' '| `runtime/low/` | |' '| `runtime/high/` | |' >docs/architecture.md
touch runtime/{low/low,high/high}.h

# lint_with LOW_SOURCE HIGH_SOURCE SECOND_HIGH_SOURCE
lint_with() {
    local file
    for file in low/a high/b high/c; do
        echo "$1" >"runtime/$file.c"
        clang -w -Iruntime -c "runtime/$file.c" -o "build/${file#*/}.o"
        jq -n --arg file "$PWD/runtime/$file.c" --arg command "cc -o ${file#*/}.o" '{$file, $command}'
        shift
    done | jq -s . >build/compile_commands.json
    if "$tests/../scripts/lint-layers" 2>stderr; then
        echo passed >stderr
    fi
}

lint_with 'void a() {}' 'void a(); void b() { a(); }' '#include "low/low.h"'
says stderr '^passed$'
lint_with '#include "high/high.h"' 'void a(); void b() { a(); }' 'void a() {}'
says stderr 'low/a.c includes runtime/high/high.h, which is in a higher layer'
lint_with 'void b(); void a() { b(); }' 'void b() {}' ''
says stderr 'low/a.c uses b of runtime/high/b.c'
lint_with '' 'void c(); void b() { c(); }' 'void b(); void c() { b(); }'
says stderr 'in a circle'
