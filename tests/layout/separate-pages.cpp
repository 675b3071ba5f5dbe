// No page holds blocks of two heaps, through frees from other threads and threads that end. This
// uses the forms of operator new that stock's -fmemory-profile-use calls.
// RUN: memprof-clang++ -fmemprof-layout -O2 -I"$tests/support" "$source" -o app && run_quietly ./app
// RUN: run MEMPROF_OPTIONS=print_terse=1:print_layout=1 ./app
// RUN: says stderr 'cold +heap: 7680000 bytes in 120000 blocks'
// RUN: says stderr 'hot +heap: 7680000 bytes in 120000 blocks'
// RUN: (ulimit -v 2000000 && run MEMPROF_OPTIONS=print_layout=1 ./app limited) && says stderr 'no address space'
#include "placement.h"

#include <map>
#include <memprof/memprof.h>
#include <mutex>
#include <pthread.h>
#include <sys/mman.h>
#include <thread>
#include <vector>

enum class __hot_cold_t : uint8_t {};
void *operator new(size_t size, __hot_cold_t hint);

static const struct {
    uint8_t hint;
    const char *heap;
} kinds[] = {{1, "cold"}, {254, "hot"}, {128, "ordinary"}};

static std::mutex mutex;
static std::vector<std::pair<char *, int>> blocks;
static pthread_key_t late_key;

static void churn(unsigned seed) {
    pthread_setspecific(late_key, &late_key);
    for (int round = 0; round < 9000; round++) {
        int kind = round % 3;
        char *block = (char *)operator new(64, (__hot_cold_t)kinds[kind].hint);
        memset(block, kind, 64);
        std::lock_guard<std::mutex> guard(mutex);
        blocks.emplace_back(block, kind);
        if (rand_r(&seed) % 4 != 0) {
            std::swap(blocks[(size_t)rand_r(&seed) % blocks.size()], blocks.back());
            operator delete(blocks.back().first);
            blocks.pop_back();
        }
    }
}

int main(int count, char **) {
    // This runs after mimalloc has let go of the thread.
    pthread_key_create(&late_key,
                       [](void *) { operator delete(operator new(64, (__hot_cold_t)1)); });
    for (unsigned wave = 0; wave < 10; wave++) {
        std::thread threads[4];
        for (unsigned index = 0; index < 4; index++)
            threads[index] = std::thread(churn, 4 * wave + index);
        for (std::thread &thread : threads)
            thread.join();
    }
    REQUIRE(memprof_advise_cold(MADV_COLD) == 0 && memprof_advise_cold(MADV_PAGEOUT) == 0);
    REQUIRE(memprof_advise_cold(MADV_DONTNEED) == -1 && errno == EINVAL);
    std::map<uintptr_t, int> pages;
    for (auto [block, kind] : blocks) {
        REQUIRE(block[63] == kind);
        REQUIRE(count > 1 || !strcmp(heap_of(block), kinds[kind].heap));
        REQUIRE(count > 1 || pages.emplace((uintptr_t)block / 4096, kind).first->second == kind);
    }
}
