// Snapshots are cumulative, and a live block counts once however many there are. Those on a signal
// are numbered and kept, and the signal disturbs no read.
// RUN: build -O1 && run_quietly MEMPROF_OPTIONS=dump_signal=SIGUSR2 ./app
// RUN: expect_files 3
// RUN: read_profiles first && expect kept allocations=1 accesses=1 live_bytes=100
// RUN: expect later contexts=0
// RUN: read_profiles *.snapshot-0001 && expect kept allocations=1 accesses=3
// RUN: expect later live_blocks=1
// RUN: read_profiles *.snapshot-0002 && expect kept allocations=1 accesses=3
// RUN: expect later allocations=1 live_blocks=0
// RUN: read_profiles "memprof.profraw.$(<stdout)" && expect kept allocations=1 accesses=7
// RUN: expect '\(run\)' sequence=5
#include "test.h"

#include <fcntl.h>
#include <memprof/memprof.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>

ALLOCATOR(kept)
ALLOCATOR(later)

static int ends[2];
static _Atomic pid_t reader_id;

static void *read_one(void *unused) {
    char byte;
    reader_id = gettid();
    REQUIRE(read(ends[0], &byte, 1) == 1);
    return unused;
}

static bool reader_is_blocked(void) {
    if (!reader_id)
        return false;
    char path[64], status[256] = "";
    snprintf(path, sizeof path, "/proc/self/task/%d/stat", reader_id);
    int file = open(path, O_RDONLY);
    REQUIRE(read(file, status, sizeof status - 1) > 0 && close(file) == 0);
    return strstr(status, ") S ") != NULL;
}

int main(void) {
    char name[64];
    snprintf(name, sizeof name, "memprof.profraw.%d", getpid());
    char *block = kept(100);
    touch(block, 1);
    errno = 77;
    REQUIRE(__memprof_profile_dump() == 0 && __memprof_profile_dump() == 0 && errno == 77);
    REQUIRE(link(name, "first") == 0);

    touch(block, 2);
    char *other = later(5);
    raise(SIGUSR2);
    free(other);

    pthread_t reader;
    REQUIRE(pipe(ends) == 0 && pthread_create(&reader, NULL, read_one, NULL) == 0);
    while (!reader_is_blocked())
        sched_yield();
    pthread_kill(reader, SIGUSR2);
    // A byte that came before the signal was handled would end the read, and hide an interruption.
    snprintf(name, sizeof name, "memprof.profraw.%d.snapshot-0002", getpid());
    while (access(name, F_OK) != 0)
        sched_yield();
    REQUIRE(write(ends[1], "", 1) == 1 && pthread_join(reader, NULL) == 0);
    touch(block, 4);
    printf("%d\n", getpid());
}
