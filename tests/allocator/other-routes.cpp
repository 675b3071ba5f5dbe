// A block may reach any function of its allocator's, by any route, and the blocks that those make
// are recorded.
// RUN: build_native -O1 -DPLUGIN -fPIC -shared -o libplugin.so
// RUN: made() { expect "$1" allocations="$2" bytes="$3" live_blocks=0; }
// RUN: build -O1 && run_quietly ./app && made by_other_names 3 5300 && made by_handle 1 400
// RUN: made 'make_in_plugin<by_deep_binding' 1 500 && made 'new_in_plugin<by_deep_binding|.*new.*<new_in_plugin' 1 600
// RUN: build_native -O1 -Wl,-z,now && run_quietly LD_PRELOAD="$preload" ./native && made by_other_names 3 5300
// RUN: run_quietly LD_PRELOAD="$preload" MEMPROF_OPTIONS=sample_interval=300:sample_seed=1 ./native
// A profiled plugin's accesses count too.
// RUN: build -O1 -DPLUGIN -fPIC -shared -o libplugin.so && run_quietly ./app && expect make_in_plugin accesses=53
// RUN: run_quietly LD_PRELOAD="$preload" ./native && expect make_in_plugin accesses=53
// Where there is no jemalloc, a program must not find its functions.
// RUN: says stdout '^no mallocx$'
// RUN: for binding in lazy now; do \
// RUN:     build_native -O1 -DJEMALLOC -ljemalloc -Wl,-z,$binding; \
// RUN:     run_quietly ./native; \
// RUN:     run_quietly LD_PRELOAD="$preload" ./native; \
// RUN:     made by_extensions 5 23100; \
// RUN: done
// RUN: for seed in 1 2 3 4 5 6; do \
// RUN:     run_quietly LD_PRELOAD="$preload" MEMPROF_OPTIONS=sample_interval=4K:sample_seed=$seed ./native; \
// RUN: done
// RUN: build -O1 -DJEMALLOC -ljemalloc && run_quietly ./app && made by_extensions 5 23100
// A library replaces the plain new and delete, and leaves the sized delete to jemalloc.
// RUN: build_native -O1 -DUNSIZED_FORMS -fPIC -shared -o libforms.so
// RUN: build_native -O1 -DJEMALLOC -fsized-deallocation ./libforms.so -ljemalloc
// RUN: run_quietly LD_PRELOAD="$preload" ./native && made by_extensions 5 23100
// RUN: build_native -O1 -DTCMALLOC -ltcmalloc_minimal && run_quietly ./native
// RUN: run_quietly LD_PRELOAD="$preload" ./native && made by_extensions 4 3600
// RUN: run_quietly LD_PRELOAD="$preload" MEMPROF_OPTIONS=sample_interval=1K:sample_seed=1 ./native
// RUN: build_native -O1 -DMIMALLOC -lmimalloc && run_quietly ./native
// RUN: run_quietly LD_PRELOAD="$preload" ./native && made by_extensions 4 3600
#include "test.h"

#include <dlfcn.h>
#include <malloc.h>

#ifdef PLUGIN
NAMED void *make_in_plugin(void *old) {
    free(old);
    char *block = OPAQUE((char *)malloc(500));
    touch(block, 3);
    return OPAQUE((char *)memset(block, 1, OPAQUE(400)));
}

NAMED char *new_in_plugin(char *old) {
    delete[] old;
    return OPAQUE(new char[600]);
}

#elif defined UNSIZED_FORMS
void *operator new(size_t size) {
    return malloc(size);
}

void operator delete(void *block) noexcept {
    free(block);
}

#elif defined JEMALLOC
#include <jemalloc/jemalloc.h>

NAMED void by_extensions() {
    char *block = OPAQUE((char *)malloc(100));
    REQUIRE(sallocx(block, 0) >= nallocx(100, 0) && xallocx(block, 200, 0, 0) >= 100);
    memset(block, 7, sallocx(block, 0));
    block = (char *)rallocx(block, 5000, MALLOCX_ZERO);
    REQUIRE(block[99] == 7 && block[4999] == 0);
    block = (char *)rallocx(block, 9000, MALLOCX_ALIGN(4096));
    REQUIRE(block[99] == 7 && (uintptr_t)block % 4096 == 0);
    void (*volatile release)(void *, size_t, int) = sdallocx;
    release(block, 9000, MALLOCX_ALIGN(4096));
    free(OPAQUE((char *)mallocx(3000, MALLOCX_TCACHE_NONE)));
    block = (char *)mallocx(6000, MALLOCX_ZERO | MALLOCX_ALIGN(256));
    REQUIRE(block[5999] == 0 && (uintptr_t)block % 256 == 0);
    dallocx(block, MALLOCX_ALIGN(256));
}

// A block that is meant for an arena of the program's is jemalloc's own.
static void use_an_arena() {
    unsigned arena, found;
    size_t size = sizeof arena;
    REQUIRE(mallctl("arenas.create", &arena, &size, NULL, 0) == 0);
    void *block = mallocx(100, MALLOCX_ARENA(arena) | MALLOCX_TCACHE_NONE);
    REQUIRE(mallctl("arenas.lookup", &found, &size, &block, sizeof block) == 0 && found == arena);
    dallocx(block, MALLOCX_TCACHE_NONE);
    char name[32];
    snprintf(name, sizeof name, "arena.%u.destroy", arena);
    REQUIRE(mallctl(name, NULL, NULL, NULL, 0) == 0);
    mallctl("thread.tcache.flush", NULL, NULL, NULL, 0); // which must not hold the block
}

int main() {
    delete OPAQUE(new long);
    by_extensions();
    use_an_arena();
}

#elif defined TCMALLOC
#include <gperftools/malloc_extension.h>
#include <gperftools/tcmalloc.h>

extern "C" void *__libc_malloc(size_t);

NAMED void by_extensions() {
    void *block = OPAQUE((char *)malloc(100));
    REQUIRE(tc_malloc_size(block) >= 100);
    REQUIRE(MallocExtension::instance()->GetOwnership(block) == MallocExtension::kOwned);
    REQUIRE(MallocExtension::instance()->GetAllocatedSize(block) >= 100);
    tc_free_sized(tc_realloc(block, 2000), 2000);
    delete[] OPAQUE((char *)tc_newarray(1000));
    tc_free(__libc_malloc(500));
}

int main() {
    by_extensions();
}

#elif defined MIMALLOC
#include <mimalloc.h>

NAMED void by_extensions() {
    char *block = OPAQUE((char *)malloc(100));
    REQUIRE(mi_usable_size(block) >= 100 && mi_expand(block, 50) == block);
    REQUIRE(mi_is_in_heap_region(block) && mi_reallocarr(&block, 20, 100) == 0);
    mi_free(block);
    free(OPAQUE((char *)mi_zalloc(1000)));
    block = strcpy(OPAQUE((char *)calloc(500, 1)), "kept");
    block = (char *)mi_heap_recalloc(mi_heap_new(), block, 9000, 1);
    REQUIRE(!strcmp(block, "kept") && block[8999] == 0);
    free(block);
}

int main() {
    by_extensions();
}

#else
extern "C" {
void *__libc_malloc(size_t), *__libc_realloc(void *, size_t), __libc_free(void *);
__attribute__((weak)) void *mallocx(size_t, int);
}

NAMED void by_other_names() {
    __libc_free(OPAQUE((char *)malloc(100)));
    free(__libc_realloc(__libc_malloc(200), 5000));
}

// As Python's ctypes does it.
NAMED void by_handle() {
    void *library = dlopen("libc.so.6", RTLD_LAZY);
    void *block = OPAQUE((char *)malloc(400));
    REQUIRE(((size_t (*)(void *))dlsym(library, "malloc_usable_size"))(block) >= 400);
    ((void (*)(void *))dlsym(library, "free"))(block);
}

NAMED void by_deep_binding() {
    void *plugin = dlopen("./libplugin.so", RTLD_NOW | RTLD_DEEPBIND);
    free(((void *(*)(void *))dlsym(plugin, "make_in_plugin"))(malloc(10)));
    delete[] ((char *(*)(char *))dlsym(plugin, "new_in_plugin"))(new char[10]);
}

int main() {
    by_other_names();
    by_handle();
    by_deep_binding();
    puts(mallocx || dlsym(RTLD_DEFAULT, "sdallocx") ? "mallocx" : "no mallocx");
}
#endif
