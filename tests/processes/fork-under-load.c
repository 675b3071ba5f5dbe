// fork never hangs while other threads allocate, dump, use stdio or popen and load libraries, and
// the program's fork handlers may allocate.
// RUN: build -O1 && run_quietly MEMPROF_OPTIONS=dump_interval_ms=1 timeout 300 ./app && expect_files 101
// RUN: expect 'block<in_child' allocations=100 && expect 'block<in_handler' allocations=300
#include "test.h"

#include <dlfcn.h>
#include <memprof/memprof.h>
#include <pthread.h>
#include <sys/wait.h>

ALLOCATOR(block)

static void *disturb(void *kind) {
    static char text[] = "a line\n";
    for (size_t round = 0;; round++) {
        if (kind == (void *)0) {
            free(block(1 + round * 7919 % 400000));
        } else if (kind == (void *)1) {
            REQUIRE(__memprof_profile_dump() == 0 && usleep(500) == 0);
        } else if (kind == (void *)2) {
            char *line = NULL;
            size_t capacity;
            FILE *file = fmemopen(text, sizeof text, "r");
            REQUIRE(getline(&line, &capacity, file) > 0 && fclose(file) == 0);
            free(line);
        } else if (kind == (void *)3) {
            fflush(NULL);
        } else if (kind == (void *)4) {
            // Each allocates, to close those before it, under a lock that fork takes too.
            FILE *streams[10];
            for (int index = 0; index < 10; index++)
                REQUIRE((streams[index] = popen(":", "r")));
            for (int index = 0; index < 10; index++)
                pclose(streams[index]);
        } else if (kind == (void *)5) {
            // So does this, as its list grows.
            REQUIRE(round > 20000 ? pause() : pthread_atfork(NULL, NULL, NULL) == 0);
        } else {
            dlclose(dlopen("libresolv.so.2", RTLD_NOW));
        }
    }
}

NAMED void in_handler(void) {
    free(block(1));
}

NAMED void in_child(void) {
    free(block(300000));
}

int main(void) {
    pthread_atfork(in_handler, in_handler, in_handler);
    for (intptr_t kind = 0; kind < 7; kind++) {
        pthread_t thread;
        REQUIRE(pthread_create(&thread, NULL, disturb, (void *)kind) == 0);
    }
    for (int round = 0; round < 100; round++) {
        pid_t child = fork();
        if (child == 0) {
            in_child();
            _exit(0);
        }
        int status;
        REQUIRE(waitpid(child, &status, 0) == child && status == 0);
    }
    _exit(0);
}
