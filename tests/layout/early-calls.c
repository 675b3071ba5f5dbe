// Wrappers of libc's functions may allocate, and constructors may run before the library's start.
// RUN: memprof-clang -fmemprof-layout -O1 -I"$tests/support" "$source" -DWRAPPERS -DPROGRAM -rdynamic -o app
// RUN: run_quietly ./app
// RUN: build_native -DWRAPPERS -shared -fPIC -Wl,-z,initfirst -o wrappers.so
// RUN: memprof-clang -fmemprof-layout -O1 -I"$tests/support" "$source" -DPROGRAM -o app
// RUN: run_quietly LD_PRELOAD=./wrappers.so ./app
// RUN: run_quietly faketime '2001-02-03 04:05:06' ./app && says stdout '^2001$'
#include "hints.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <sys/mman.h>
#include <time.h>

#ifdef WRAPPERS
static void allocate(void) {
    char *block = realloc(OPAQUE(calloc(1, 50)), 5000);
    REQUIRE(block && !block[49]);
    free(OPAQUE(block));
}

#define WRAP(type, name, parameters, ...)                                                          \
    type name parameters {                                                                         \
        allocate();                                                                                \
        return ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))(__VA_ARGS__);                         \
    }

WRAP(void *, mmap, (void *at, size_t size, int protection, int flags, int fd, off_t offset), at,
     size, protection, flags, fd, offset)
WRAP(int, mprotect, (void *at, size_t size, int protection), at, size, protection)
WRAP(int, clock_gettime, (clockid_t clock, struct timespec *time), clock, time)
WRAP(long, sysconf, (int name), name)
WRAP(int, pthread_key_create, (pthread_key_t * key, void (*destructor)(void *)), key, destructor)
WRAP(int, pthread_setspecific, (pthread_key_t key, const void *value), key, value)
WRAP(int, dl_iterate_phdr, (int (*visit)(struct dl_phdr_info *, size_t, void *), void *data), visit,
     data)

static char *early;

__attribute__((constructor)) static void begin(void) {
    early = strdup("early");
}

__attribute__((destructor)) static void end(void) {
    REQUIRE(!strcmp(early = realloc(early, 100000), "early"));
    free(early);
}
#endif

#ifdef PROGRAM
static void *work(void *unused) {
    use_heap(HOT);
    for (size_t size = 1; size < 100000000; size *= 3)
        REQUIRE(is_in_heap(OPAQUE(malloc(size)), HOT));
    return unused;
}

int main(void) {
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, work, NULL) == 0 && pthread_join(thread, NULL) == 0);
    time_t now = time(NULL);
    printf("%d\n", 1900 + gmtime(&now)->tm_year);
}
#endif
