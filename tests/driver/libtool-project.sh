# shellcheck shell=bash disable=SC2154
# libtool leaves flags that it does not know out of a library's link.
cp "$tests"/driver/project/{library.c,configure.ac,Makefile.am} .
echo 'char *from_library(unsigned long); int main(void) { return *from_library(80) != 1; }' >main.c
autoreconf --install
./configure CC=memprof-clang CFLAGS='-O2 -fmemprof-runtime' CPPFLAGS="-I$tests/support"
make
run_quietly LD_LIBRARY_PATH=.libs .libs/app
expect 'from_library<main' allocations=1 accesses=14

clang main.c -L.libs -lsample -o plain
run_quietly LD_LIBRARY_PATH=.libs ./plain
