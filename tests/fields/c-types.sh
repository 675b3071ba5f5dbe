# shellcheck shell=bash disable=SC2154
# Exact reads and writes by field, whatever way the pointer gets its type.
# shellcheck disable=SC2034 # the helpers read it
source=$tests/fields/c_types.c

exact() {
    local plain='a@0=5/1 b@1=2/3 c@2=1/1 where.x@4=1/2 where.y@8=1/1'
    fields_are mixed "$plain whole@16=1/2 part@16=1/2 flag@24=2/2 count@24=2/2 shared@28=2/2"
    fields_are item 'key@0=1/100 value@8=51/0'
    fields_are text 'length@0=0/1 bytes@4=1/1'
    fields_are leaf 'weight@0=0/7'
    fields_are aligned 'only@0=0/1'
    fields_are threaded 'hits@0=0/4000000'
    fields_are inherited 'by_child@0=0/3'
}

for flags in -O0 -O2 '-O2 -gdwarf-4 -flto=thin -fuse-ld=lld' '-O2 -fPIC -gsplit-dwarf'; do
    read -ra words <<<"$flags"
    echo "$flags"
    build -fmemprof-fields -fverify-intermediate-code "${words[@]}"
    run_quietly ./app
    exact
done

build -fmemprof-fields -O2
run_quietly ./app
fields_are .unknown '+0@0=0/0 +2@2=0/1 +4@4=0/0' --filter opaque

fields_are given 'low@0=0/0 high@2=0/1' --type 'struct given' --filter opaque
refuses "no type 'absent'" memprof fields --type absent memprof.profraw.*

fields_are long '[element]@0=0/1'
json_is '[0,2]' '.types[] | select(.name == "long") | [.past_limit[]]'
says report.json 'Not covered: offsets from 65536'

memprof fields --top 0 memprof.profraw.* >text
check TEXT text
never_says text '.{81}'

memprof report --by unread --filter '^(write_only|grown)$' memprof.profraw.* >text
says text write_only
never_says text grown

largest=$(stat -c '%s %n' memprof.profraw.* | sort -rn | sed -n '1s/.* //p')
llvm-profdata show --memory "$largest" --profiled-binary app >shown
says shown 'AccessHistogramValues: 9 2 3 6'

memprof merge -o merged memprof.profraw.*
rm app memprof.profraw.*
mv merged memprof.profraw.merged
exact

build -O2
run_quietly ./app
refuses 'build the program with -fmemprof-fields' memprof fields memprof.profraw.*
