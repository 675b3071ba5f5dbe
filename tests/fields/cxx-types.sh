# shellcheck shell=bash disable=SC2154
# new, new[], base classes and the containers' nodes; and objects with and without the flag
# together.
# shellcheck disable=SC2034 # the helpers read it
source=$tests/fields/cxx_types.cpp

counts() {
    memprof fields --json memprof.profraw.* >report.json
    local members=".types[] | select(.name | test(\"^$2\")) | .fields[] | select(.name | test(\"^($3)$\"))"
    json_is "$1" "[$members | [.name, .offset, .reads${4-}]]"
}

exact() {
    counts '[["id",8,2,0],["radius",16,0,3]]' Circle 'id|radius' ', .writes'
    counts '[["alive",0,10,0],["age",4,0,5]]' Cell '.*' ', .writes'
    counts '[["x",0,4,0],["y",4,0,1]]' Point '.*' ', .writes'
    counts '[["second.hits",40,6],["second.spare",48,0]]' _Rb_tree_node 'second.*'
    counts '[["hits",16,2]]' _List_node hits
    counts '[["hits",16,3]]' _Sp_counted_ptr_inplace hits
}

for level in -O0 -O2; do
    build -fmemprof-fields $level
    run_quietly ./app
    exact
    counts_of ./app >with
    build -g -fstandalone-debug $level
    counts_of ./app | diff - with
done

build -O2 -DOTHER -c -o other.o
build -O2 -fmemprof-fields -DMIXED other.o
run_quietly ./app
exact

json_is 9 '.types[] | select(.name == "Point") | .not_covered_accesses'
says report.json 'Not covered: 9 of the 14'

build -O2 -fmemprof-fields -fPIC -shared -o part.so
echo 'void *dlopen(), *dlsym();' >host.c
echo 'int main() { return ((int (*)())dlsym(dlopen("./part.so", 2), "main"))(); }' >>host.c
clang -w -std=c11 host.c -o host

run_quietly ./host
run_quietly LD_PRELOAD="$preload" ./host
exact
