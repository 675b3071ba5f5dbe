// A block from any allocator's functions can go to any other's, and is placed like the rest.
// RUN: laid_out() { memprof-clang -fmemprof-layout -O1 -I"$tests/support" "$source" -o app "$@"; }
// RUN: build_native -DPLUGIN -shared -fPIC -o plugin.so
// RUN: laid_out
// RUN: run_quietly ./app
// RUN: laid_out -no-pie -Wl,-z,now && run_quietly ./app
// RUN: laid_out -DJEMALLOC -ljemalloc && run_quietly ./app
// RUN: laid_out -DJEMALLOC && run_quietly LD_PRELOAD=libjemalloc.so.2 ./app
// RUN: laid_out -DTCMALLOC -ltcmalloc_minimal && run_quietly ./app
// RUN: laid_out -DWRAPPER 2>messages && says messages 'its own malloc'
// RUN: run_quietly ./app
#include "hints.h"

#include <dlfcn.h>
#include <malloc.h>

#ifdef PLUGIN
void *plugin_allocate(size_t size) {
    return malloc(size);
}

void plugin_free(void *block) {
    free(block);
}
#else
void *__libc_malloc(size_t size), *__libc_realloc(void *block, size_t size);
void __libc_free(void *block);

static void exchange(void *(*allocate)(size_t), void (*release)(void *)) {
    REQUIRE(allocate && release);
    for (size_t size = 10; size <= 100000000; size *= 10) {
        char *block = allocate(size);
        REQUIRE(is_in_heap(block, COLD) && malloc_usable_size(block) >= size);
        free(block);
        release(OPAQUE(calloc(size, 1)));
    }
}

#ifdef WRAPPER
void *malloc(size_t size) {
    static void *(*next)(size_t);
    next = next ? next : dlsym(RTLD_NEXT, "malloc");
    return next(size);
}

void free(void *block) {
    __libc_free(block);
}
#endif

#ifdef JEMALLOC
#include <jemalloc/jemalloc.h>
#pragma weak mallocx
#pragma weak rallocx
#pragma weak xallocx
#pragma weak sallocx
#pragma weak dallocx
#pragma weak sdallocx
#pragma weak nallocx

static void *with_mallocx(size_t size) {
    return mallocx(size, 0);
}

static void with_sdallocx(void *block) {
    sdallocx(block, sallocx(block, 0), 0);
}

static void use_own_functions(void) {
    exchange(with_mallocx, with_sdallocx);
    const int flags = MALLOCX_ALIGN(512) | MALLOCX_ZERO;
    char *block = mallocx(100, flags);
    block[0] = 1;
    for (size_t size = 200; size < 10000000; size *= 2) {
        free(OPAQUE(memset(OPAQUE(memalign(512, size)), 1, size)));
        block = OPAQUE((char *)rallocx(block, size, flags));
        REQUIRE((uintptr_t)block % 512 == 0 && block[0] == 1 && !memchr(block + 1, 1, size - 1));
        REQUIRE(xallocx(block, size, 0, 0) >= nallocx(size, flags) && nallocx(size, flags) >= size);
    }
    dallocx(block, 0);
}
#elif defined TCMALLOC
#include <gperftools/tcmalloc.h>
void *tc_newarray(size_t size), tc_delete(void *block);

static void use_own_functions(void) {
    exchange(tc_malloc, tc_free);
    exchange(tc_newarray, tc_delete);
    void *block = tc_realloc(malloc(10), 5000);
    REQUIRE(tc_malloc_size(block) >= 5000);
    tc_free_sized(block, 5000);
}
#else
static void use_own_functions(void) {}
#endif

int main(void) {
    void *plugin = dlopen("./plugin.so", RTLD_NOW | RTLD_DEEPBIND);
    void *libc = dlopen("libc.so.6", RTLD_NOW);
    use_heap(COLD);
    exchange(__libc_malloc, __libc_free);
    free(__libc_realloc(malloc(10), 5000));
    exchange(dlsym(plugin, "plugin_allocate"), dlsym(plugin, "plugin_free"));
    exchange(dlsym(libc, "malloc"), dlsym(libc, "free"));
    exchange(dlsym(RTLD_NEXT, "malloc"), dlsym(RTLD_NEXT, "free"));
    REQUIRE(is_in_heap(OPAQUE(strdup("text")), COLD)); /* mimalloc 3 has a strdup too */
    use_own_functions();
}
#endif
