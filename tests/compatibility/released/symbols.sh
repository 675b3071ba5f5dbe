# shellcheck shell=bash
# list_symbols BUILD: a line for each of our symbols that other code can bind to. It gives the file,
# the name, the kind and, for a variable, the size.
list_symbols() {
    local file table
    for file in memprof/memprof-runtime.o memprof/memprof-layout.o memprof/libmemprof-stub.so \
        libmemprof-preload.so; do
        [[ $file == *.o ]] && table=--syms || table=--dyn-syms
        readelf --wide "$table" "$1/lib/$file" | awk -v file="${file#*/}" '
            $NF ~ /^__(memprof|sanitizer)_/ && $5 != "LOCAL" && $6 == "DEFAULT" && $(NF - 1) != "UND" {
                print file, $NF, ($4 == "FUNC" ? $4 : $4 " " $3)
            }'
    done | {
        cat
        # An executable exports only what these lists name.
        for file in memprof.exports memprof-layout.exports; do
            grep -Eo '__(memprof|sanitizer)_\w+' "$1/lib/memprof/$file" | sed "s/^/$file /"
        done
    } | LC_ALL=C sort
}
