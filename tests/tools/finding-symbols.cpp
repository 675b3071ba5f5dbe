// Names come from the very binary that was profiled, or from its debug file, or not at all.
// RUN: build -O2 -DLIBRARY -fPIC -shared -o libpart.so
// RUN: build -O2 ./libpart.so && run_quietly ./app
// RUN: mv memprof.profraw.* raw
// RUN: filled='.contexts[] | select(.bytes == 4000)'
// RUN: own_functions='[.frames[] | select(.file | test("finding")) | .function]'
// RUN: is_named() { \
// RUN:     report "$@" raw && never_says stderr . && \
// RUN:     json_is '["shop::Shelf<int>::fill(unsigned long)","main"]' "$filled | $own_functions"; \
// RUN: }
// RUN: is_unnamed() { \
// RUN:     report raw && says stderr "^memprof: .*/app $1.*module.offset" && \
// RUN:     json_is true "$filled"' | .frames[0].function | test("^app.0x[0-9a-f]+$")'; \
// RUN: }
// RUN: is_named && json_is '"libpart.so"' 'of("in_library()") | .frames[0].module | split("/")[-1]'
// RUN: json_is 2 '[of("same_name()")] | length'
// RUN: memprof report --by bytes --filter fill raw >text && check TEXT text
// RUN: mv app profiled && is_unnamed 'is missing'
// RUN: is_named --binary profiled
// RUN: build -O1 ./libpart.so && is_unnamed 'has been rebuilt'
// RUN: llvm-objcopy --only-keep-debug profiled symbols
// RUN: llvm-strip profiled -o app && is_unnamed 'is stripped'
// RUN: is_named --binary symbols
// RUN: id=$(llvm-readelf -n app | sed -n 's/.*Build ID: //p')
// RUN: mkdir -p "store/.build-id/${id:0:2}"
// RUN: cp symbols "store/.build-id/${id:0:2}/${id:2}.debug" && is_named --debug-dir store
// RUN: llvm-objcopy --add-gnu-debuglink=symbols app && is_named
// RUN: for flags in '-g -gdwarf-4' '-g -gz' '-g -gsplit-dwarf' '-no-pie -fuse-ld=lld' '-flto=thin -fuse-ld=lld' \
// RUN:     -O0; do \
// RUN:     echo $flags; \
// RUN:     build -O2 $flags ./libpart.so; \
// RUN:     run_quietly ./app; \
// RUN:     mv memprof.profraw.* raw; \
// RUN:     is_named; \
// RUN: done
//
// TEXT: std::vector<>::resize (+{{[0-9]+}} library frames)
// TEXT-NEXT: shop::Shelf<>::fill finding-symbols.cpp:
// TEXT-NEXT: main finding-symbols.cpp:
// TEXT-NOT: start
#include "test.h"

#include <vector>

char *in_library();

// One in each module: equal names, and frames that differ.
static __attribute__((noinline)) char *same_name() {
    return OPAQUE((char *)malloc(7));
}

#ifdef LIBRARY
char *in_library() {
    same_name();
    return OPAQUE((char *)malloc(9));
}
#else
namespace shop {
template <typename Item> struct Shelf {
    std::vector<Item> items;
    void fill(size_t count) {
        items.resize(count);
    }
};
} // namespace shop

int main() {
    shop::Shelf<int> shelf;
    shelf.fill(OPAQUE(1000));
    OPAQUE(shelf.items.data());
    same_name();
    in_library();
}
#endif
