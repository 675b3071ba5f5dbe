// Blocks are recorded before main, in the loader, while a thread ends and in destructors, a
// library's included.
// RUN: clang++ -O1 -I"$tests/support" -DLIBRARY -shared -fPIC "$source" -o library.so
// RUN: build -O1 ./library.so && run_quietly ./app
// RUN: for name in library_start library_end constructor destructor exit_handler thread_object; do \
// RUN:     expect "use<$name" allocations=1 live_blocks=0; \
// RUN: done
// RUN: expect 'use<key_destructor' allocations=4 accesses=12 live_blocks=0
// RUN: expect '.*<in_dlsym<main' 'allocations>=1' && expect '.*<in_dlopen<main' 'allocations>=1'
#include "test.h"

static __attribute__((noinline)) void use() __asm__("use");
static void use() {
    char *block = OPAQUE(static_cast<char *>(malloc(10)));
    touch(block, 3);
    free(block);
    __asm__ volatile("");
}

#define USER(name, ...)                                                                            \
    NAMED __VA_ARGS__ void name() {                                                                \
        use();                                                                                     \
        __asm__ volatile("");                                                                      \
    }

#ifdef LIBRARY
USER(library_start, __attribute__((constructor)))
USER(library_end, __attribute__((destructor)))
#else
#include <dlfcn.h>
#include <pthread.h>

USER(constructor, __attribute__((constructor(101))))
USER(destructor, __attribute__((destructor(101))))
USER(exit_handler, )
USER(thread_object, )

static pthread_key_t key;

// Setting the key again makes glibc call this in each of its four rounds.
NAMED void key_destructor(void *value) {
    use();
    pthread_setspecific(key, value);
}

static void *in_thread(void *) {
    static thread_local struct Object {
        ~Object() {
            thread_object();
        }
    } object;
    pthread_setspecific(key, &object);
    return nullptr;
}

NAMED void in_dlsym() {
    REQUIRE(!dlerror() && !dlsym(RTLD_DEFAULT, "no_such_symbol") && dlerror());
}

NAMED void in_dlopen() {
    REQUIRE(dlopen("libresolv.so.2", RTLD_NOW));
}

int main() {
    REQUIRE(errno == 0);
    atexit(exit_handler);
    in_dlsym();
    in_dlopen();
    pthread_t thread;
    pthread_key_create(&key, key_destructor);
    REQUIRE(pthread_create(&thread, nullptr, in_thread, nullptr) == 0);
    pthread_join(thread, nullptr);
}
#endif
