// A thread has counters of its own even if it is older than the library that counts fields, and
// keeps them while its destructors run.
// RUN: build -O1 -DLIBRARY -fmemprof-fields -fPIC -shared -o part.so
// RUN: build -O1 && run_quietly ./app
// RUN: fields_are tally 'hits@0=0/8000000'
// RUN: build_native -O1 && run_quietly LD_PRELOAD="$preload" ./native
// RUN: fields_are tally 'hits@0=0/8000000'
#include "test.h"

#include <dlfcn.h>
#include <pthread.h>

#ifdef LIBRARY
struct tally {
    long hits;
};

// The runtime's offset of this thread's counters. Threads that share one lose counts only by
// chance.
extern _Thread_local long __memprof_field_thread_offset_v1;

long work(void) {
    struct tally *tally = malloc(sizeof *tally);
    for (int round = 0; round < 1000000; round++)
        *(volatile long *)&tally->hits = round;
    free(tally);
    return __memprof_field_thread_offset_v1;
}
#else
enum { THREADS = 4 };
static pthread_barrier_t together;
static pthread_key_t key;
static long (*work)(void);

static void finish(void *offset) {
    pthread_barrier_wait(&together);
    REQUIRE(work() == *(long *)offset);
}

static void *run(void *offset) {
    pthread_setspecific(key, offset);
    pthread_barrier_wait(&together);
    pthread_barrier_wait(&together);
    *(long *)offset = work();
    return NULL;
}

int main(void) {
    pthread_t threads[THREADS];
    static long offsets[THREADS + 1];
    pthread_key_create(&key, finish);
    pthread_barrier_init(&together, NULL, THREADS + 1);
    for (int index = 0; index < THREADS; index++)
        pthread_create(&threads[index], NULL, run, &offsets[index]);
    pthread_barrier_wait(&together);
    work = (long (*)(void))dlsym(dlopen("./part.so", RTLD_NOW), "work");
    pthread_barrier_wait(&together);
    pthread_barrier_wait(&together);
    for (int index = 0; index < THREADS; index++)
        pthread_join(threads[index], NULL);
    for (int index = 0; index < THREADS; index++)
        for (int other = index + 1; other <= THREADS; other++)
            REQUIRE(offsets[index] != offsets[other]);
}
#endif
