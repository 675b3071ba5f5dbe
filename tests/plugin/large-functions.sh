# shellcheck shell=bash disable=SC2154
# Generated functions of a large size get code in proportion to it, and exact counts.

# A state machine that can be entered in the middle of its loops, and works on 16 blocks.
write_machine() {
    local state block
    echo '#include "test.h"'
    echo 'ALLOCATOR(block)'
    echo 'int main(void) { unsigned long x = OPAQUE(1), rounds = 0;'
    for block in {0..15}; do echo "char *b$block = block(100 + $block);"; done
    for ((state = 0; state < $1; state++)); do
        echo "s$state: b$((state % 16))[$((state % 97))] = (char)(x = x * 69069 + 1);"
        echo "if ((x >> 20) % 128 == 0) goto s$((state * 37 % $1));"
    done
    echo 'if (++rounds < 20) goto s0; }'
}

write_machine 300 >machine.c
flags=(-O1 -I"$tests/support" machine.c)
memprof-clang -fmemory-profile "${flags[@]}" -o stock
memprof-clang -fmemprof-runtime "${flags[@]}" -S -emit-llvm -o machine.ll
memprof-clang -fmemprof-runtime -O1 machine.ll -o ours
same_counts ./stock ./ours
(($(grep -c ' = phi ' machine.ll) < 4 * 300)) || fail "more than 4 phis for each state"

# Loop after loop, each behind the conditions of all the others. Trip counts would overflow the
# compiler's stack.
{
    echo 'void clear(long *values, long count) {'
    for _ in {1..4000}; do echo 'for (long at = 0; at < count; at++) values[at] = 0;'; done
    echo '}'
} >loops.c
clang -Xclang -disable-O0-optnone -c -emit-llvm loops.c
opt -load-pass-plugin="$build/lib/memprof/memprof-plugin.so" -S loops.bc -o loops.ll \
    -passes='function(sroa,simplifycfg),memprof-count'
says loops.ll 'store volatile'

# Thousands of allocations in one function, each a site of the plan, and all through one variable.
# The plan is one line out of date.
{
    echo '#include <stdlib.h>'
    echo 'struct item { long key; }; void fill(void **all) { struct item *item;'
    for _ in {1..1000}; do echo 'item = malloc(8); *all++ = item;'; done
    echo '}'
} >sites.c
plan_from() {
    echo 'memprof-layout 1'
    for ((line = $1; line < $1 + 1000; line++)); do echo "hot fill sites.c +$line:8 @alloc"; done
}
for first_line in 1 2; do
    plan_from "$first_line" >plan
    memprof-clang -fmemprof-use=plan -Rpass=memprof -c sites.c 2>messages
    (($(grep -c 'go to the hot heap' messages) == 1000)) || fail "$(grep -m3 warning messages)"
done
memprof-clang -fmemprof-runtime -fmemprof-fields -S -emit-llvm sites.c
(($(grep -c 'name: "__memprof_type_' sites.ll) == 1000)) || fail "not every site has a type"
