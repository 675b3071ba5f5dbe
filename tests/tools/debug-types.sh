# shellcheck shell=bash disable=SC2154
# Each form of debug information gives the same fields, and the same plan, as the plain form.
# shellcheck source=tests/tools/forms/helpers.sh
source "$tests/tools/forms/helpers.sh"

# profile NAME [FLAG...]
profile() {
    in_folder "$1"
    compile memprof-clang++ -fmemprof-runtime -fmemprof-fields -g -O2 "${@:2}"
    memprof-clang++ -fmemprof-runtime first.o second.o -o app
    run_quietly ./app
}

# No allocation has the type Receipt, so it is looked up by name.
describe() {
    memprof fields --json --type Receipt --filter in_both_units memprof.profraw.* | jq .types
    memprof fields --json memprof.profraw.* | jq '.types | sort_by(.name)'
    memprof layout -o plan memprof.profraw.* >summary
    grep '^hot' plan # what is cold depends on timing
}

is_as_plain() {
    describe >found 2>stderr
    never_says stderr .
    diff "$top/expected" found >differences || fail "they differ: $(head differences)"
}

profile plain
fields_are Item 'id@0=0/1002 sizes@4=0/0 price.cents@16=0/100000 price.currency@24=0/0 cost@32=0/0 place.first@40=0/0 place.second@44=0/0 flags@48=0/0'
describe >"$top/expected"
says "$top/expected" '"total.currency"'
says "$top/expected" '^hot +main first.cpp .1:33 _ZN4shop5orderEi'
compress zstd app
is_as_plain

profile dwarf2 -gdwarf-2
is_as_plain
for version in 4 5; do
    profile "types$version" "-gdwarf-$version" -fdebug-types-section
    is_as_plain
    profile "split$version" "-gdwarf-$version" -gsplit-dwarf -fdebug-types-section
    is_as_plain
    pack llvm-dwp
    is_as_plain
done
profile gnu-package -gdwarf-4 -gsplit-dwarf -fdebug-types-section
pack dwp
is_as_plain

# dwz cannot read clang's DWARF 5.
for flag in "" --dwarf-5; do
    profile "shared$flag" -gdwarf-4
    share_with_twin ${flag:+"$flag"}
    is_as_plain
done
