// Whatever bytes its path has, a module is found again from the raw profile, and has names in text.
// RUN: place() { \
// RUN:     mkdir -p "$1" && \
// RUN:     cp "$source" "$1/part.c" && \
// RUN:     (cd "$1" && source=part.c && build -O1 -DLIBRARY -fPIC -shared -o part.so && build -O1); \
// RUN: }
// RUN: in_raw() { report memprof.profraw.* && json_is '"in_library<main"' 'of("in_library") | names[:15]'; }
// RUN: in_text() { \
// RUN:     says stderr '#1 0x[0-9a-f]+ in in_library .*part.c:[0-9]+' && \
// RUN:     says stderr '#2 0x[0-9a-f]+ in main .*part.c:[0-9]+' && \
// RUN:     never_says stderr '^[^M S]'; \
// RUN: }
// RUN: try() { \
// RUN:     place "$1" && \
// RUN:     run MEMPROF_OPTIONS=print_terse=1 "$1/app" "$1/part.so" && in_text && \
// RUN:     mv stderr text && in_raw; \
// RUN: }
// RUN: try $'new\n\nline' && says text 'new\\012\\012line/part.c'
// RUN: try $'back\\012slash\nand'
// RUN: try $'\xff\r "both\' '
// RUN: try "$(printf '%0250d/' {1..12})"
//
// A name may end as the kernel marks a deleted file. A file that was replaced gives no wrong names.
// RUN: place .
// RUN: cp part.so 'a (deleted)'
// RUN: run MEMPROF_OPTIONS=print_terse=1 ./app './a (deleted)' && in_text
// RUN: in_raw
// RUN: cp part.so gone.so
// RUN: build -O0 -DLIBRARY -fPIC -shared -o newer.so
// RUN: run MEMPROF_OPTIONS=print_terse=1 ./app ./gone.so newer.so
// RUN: says stderr '#1 0x[0-9a-f]+  \(/.*/gone.so\+0x'
// RUN: cp part.so gone.so && in_raw
#include "test.h"

#include <dlfcn.h>

#ifdef LIBRARY
ALLOCATOR(in_library)
#else
int main(int count, char **arguments) {
    void *library = dlopen(arguments[1], RTLD_NOW);
    REQUIRE(library && (count < 3 || rename(arguments[2], arguments[1]) == 0));
    free(((char *(*)(size_t))dlsym(library, "in_library"))(8));
}
#endif
