# shellcheck shell=bash disable=SC2154
# The layout library fails as glibc and libstdc++ do, and gives way to a program's own operator new.
for program in glibc-manners replaced-functions; do
    source=$tests/allocator/$program.cpp
    build_native -O1 -w -fsized-deallocation
    memprof-clang++ -fmemprof-layout -O1 -w -fsized-deallocation -I"$tests/support" "$source" -o app
    same_as_native
done
