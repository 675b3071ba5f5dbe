// Each child has its own random stream, and a library that is unloaded is noticed although the
// loader's blocks are not sampled.
// RUN: build -O1 -DNAME=first -fPIC -shared -o first.so && build -O1 -DNAME=other -fPIC -shared -o other.so
// RUN: build -O1 && run_quietly MEMPROF_OPTIONS=sample_interval=100000:sample_seed=5 ./app
// RUN: varied_bytes() { profile-table "$1" | sed -n 's/^varied.*\tbytes=\([0-9]*\).*/\1/p'; }
// RUN: for file in memprof.profraw.*; do varied_bytes $file; done >bytes
// RUN: test "$(sort -u bytes | wc -l)" = 4
// RUN: expect first allocations=1 && expect other allocations=1
#include "test.h"

#include <dlfcn.h>
#include <sys/wait.h>

#ifdef NAME
ALLOCATOR(NAME)
#else
ALLOCATOR(varied)

static void use(const char *path, const char *name) {
    void *library = dlopen(path, RTLD_NOW);
    free(((char *(*)(size_t))dlsym(library, name))(10000000));
    dlclose(library);
}

int main(void) {
    use("./first.so", "first");
    use("./other.so", "other");
    for (int child = 0; child < 4; child++) {
        if (fork() == 0) {
            for (size_t size = 1; size < 10000; size++)
                free(varied(size));
            return 0;
        }
        wait(NULL);
    }
}
#endif
