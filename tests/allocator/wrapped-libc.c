// Wrappers of libc's functions, in the program or in another preloaded library, may allocate. They
// see the program's calls and none of the runtime's, which come before their constructors.
// RUN: build_native -O1 -fno-builtin -DWRAPPERS -fPIC -shared -o libwrappers.so && build_native -O1 -fno-builtin
// RUN: ran_well() { says stdout '^2 calls$' && expect 'kept<main' allocations=1; }
// RUN: run_quietly LD_PRELOAD="$preload ./libwrappers.so" ./native && ran_well
// RUN: run_quietly LD_PRELOAD="./libwrappers.so $preload" ./native && ran_well
// RUN: build -O1 -fno-builtin && run_quietly LD_PRELOAD=./libwrappers.so ./app
// RUN: ran_well
// RUN: build -O1 -fno-builtin -DWRAPPERS -DPROGRAM && run_quietly ./app
// RUN: ran_well
// A library that wraps only free passes it on to glibc's, which must not lead back to it.
// RUN: build_native -O1 -DFREE_WRAPPER -fPIC -shared -o libfree.so
// RUN: run_quietly LD_PRELOAD="$preload ./libfree.so" MEMPROF_OPTIONS=sample_interval=1M ./native
// Lifetimes go by the real time.
// RUN: faketime=$(echo /usr/lib/*/faketime/libfaketime.so.1)
// RUN: run_quietly LD_PRELOAD="$faketime $preload" FAKETIME='2001-02-03 04:05:06' ./native
// RUN: expect 'kept<main' 'most_lifetime_ms>=20'
#include "test.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <time.h>

#ifdef FREE_WRAPPER
void __libc_free(void *);
void free(void *block) {
    __libc_free(block);
}
#endif

#ifdef WRAPPERS
int wrapped_calls;

#define WRAP(type, name, arguments, ...)                                                           \
    static __typeof__(name) *real_##name;                                                          \
    __attribute__((constructor)) static void find_##name(void) {                                   \
        real_##name = (__typeof__(name) *)dlsym(RTLD_NEXT, #name);                                 \
    }                                                                                              \
    type name(__VA_ARGS__) {                                                                       \
        wrapped_calls++;                                                                           \
        free(OPAQUE(malloc(33)));                                                                  \
        return real_##name arguments;                                                              \
    }

WRAP(int, clock_gettime, (clock, now), clockid_t clock, struct timespec *now)
WRAP(int, getpagesize, (), void)
WRAP(size_t, strlen, (text), const char *text)
WRAP(void *, memcpy, (to, from, size), void *to, const void *from, size_t size)
WRAP(int, sigaction, (number, wanted, old), int number, const struct sigaction *wanted,
     struct sigaction *old)
WRAP(int, pthread_setspecific, (key, value), pthread_key_t key, const void *value)
WRAP(int, dl_iterate_phdr, (visit, argument), int (*visit)(struct dl_phdr_info *, size_t, void *),
     void *argument)
#endif

#if defined PROGRAM || !(defined WRAPPERS || defined FREE_WRAPPER)
#ifndef WRAPPERS
extern int wrapped_calls __attribute__((weak));
#define CALLS (&wrapped_calls ? wrapped_calls : 0)
#else
#define CALLS wrapped_calls
#endif

ALLOCATOR(kept)

int main(int count, char **arguments) {
    kept(strlen(arguments[count - 1]) + (size_t)getpagesize());
    usleep(30000);
    printf("%d calls\n", CALLS);
}
#endif
