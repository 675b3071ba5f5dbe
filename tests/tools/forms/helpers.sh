# shellcheck shell=bash disable=SC2154
# For the tests that build the program in this folder with some form of debug information.
forms=$tests/tools/forms

# compile COMPILER [FLAG...]: first.o and second.o. Given one file, clang starts no second process.
compile() {
    local unit
    for unit in first second; do
        "$@" -c "$forms/$unit.cpp" || fail "compile $*"
    done
}

# in_folder NAME: moves to a new folder beside the others.
top=$PWD
in_folder() {
    echo "form: $1"
    mkdir "$top/$1" && cd "$top/$1" || exit
}

# compress FORMAT FILE...: zlib, zlib-gnu or zstd.
compress() {
    local file
    for file in "${@:2}"; do
        objcopy --compress-debug-sections="$1" "$file"
        readelf -tW "$file" >sections 2>&1
        says sections '\.zdebug_|COMPRESSED'
    done
}

# separate PROGRAM: moves its debug information to PROGRAM.debug.
separate() {
    objcopy --only-keep-debug "$1" "$1.debug"
    objcopy --strip-all --add-gnu-debuglink="$1.debug" "$1"
}

# share_with_twin [DWZ_FLAG...]: moves what ./app has in common with a copy to ./common.
share_with_twin() {
    cp app twin
    dwz "$@" -m common app twin
    rm twin
    [[ -s common ]] || fail "dwz made no shared file"
}

# pack TOOL: replaces the .dwo files with app.dwp.
pack() {
    "$1" -o app.dwp ./*.dwo
    rm ./*.dwo
}

# embed_symbols PROGRAM: strips it, and adds MiniDebugInfo.
embed_symbols() {
    objcopy --only-keep-debug "$1" mini
    objcopy --strip-debug mini
    xz mini
    objcopy --strip-all --add-section .gnu_debugdata=mini.xz "$1"
}

build_id_of() {
    readelf -n "$1" | sed -n 's/.*Build ID: //p'
}
