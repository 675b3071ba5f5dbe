// A program's own operator new, or its own malloc, is used exactly as it would be without us.
// RUN: build -O1 -fsized-deallocation
// RUN: build_native -O1 -fsized-deallocation && same_as_native
// RUN: says stdout '^4 4$' && expect 'operator new\(unsigned long\)<main' allocations=4
// RUN: build -DREPLACEMENT -c -o new.o && ar rc libnew.a new.o
// RUN: build -DUSER -fsized-deallocation -L. -lnew && run_quietly ./app
// RUN: says stdout '^4 4$'
// RUN: build_native -DREPLACEMENT -fPIC -shared -o libown.so
// RUN: build -DUSER -fsized-deallocation ./libown.so && run_quietly ./app
// RUN: says stdout '^4 4$'
// RUN: echo 'int getline(int n) { return n + 1; } int next(int n) { return getline(n); }' | \
// RUN:     clang -w -fPIC -shared -xc - -o libold.so
// RUN: echo 'int next(int); int main() { return next(4); }' | \
// RUN:     memprof-clang -fmemprof-runtime -xc - -xnone ./libold.so -o old
// RUN: run_expecting 5 ./old
// RUN: build -DOWN_MALLOC && run ./app
// RUN: says stdout '^4 4$'
// RUN: says stderr 'its own malloc'
#include "test.h"

#include <new>

extern int allocated, freed;

#ifndef USER
int allocated, freed;
#ifdef OWN_MALLOC
extern "C" void *__libc_malloc(size_t size);
extern "C" void __libc_free(void *block);

extern "C" void *malloc(size_t size) noexcept {
    allocated++;
    return __libc_malloc(size);
}

extern "C" void free(void *block) noexcept {
    freed++;
    __libc_free(block);
}
#else
__attribute__((noinline)) void *operator new(size_t size) {
    allocated++;
    return malloc(size);
}

__attribute__((noinline)) void operator delete(void *block) noexcept {
    freed++;
    free(block);
}
#endif
#endif

#ifndef REPLACEMENT
int main() {
    allocated = freed = 0;
    delete OPAQUE(new int);
    delete[] OPAQUE(new int[3]);
    delete OPAQUE(new (std::nothrow) int);
    delete[] OPAQUE(new (std::nothrow) int[3]);
    printf("%d %d\n", OPAQUE(allocated), OPAQUE(freed));
}
#endif
