/* Times a warm walk of a stack without frame pointers: ours, with no help from remembered walks,
 * and libunwind's unw_backtrace. Prints the nanoseconds of each, and the number of frames. */
#define UNW_LOCAL_ONLY
#include "unwind/unwind.h"
#include "base/clock.h"
#include "base/libc.h"
#include "unwind/frames.h"
#include "unwind/stack_memory.h"

#include <libunwind.h>

enum { WALKS = 500000, MAX_FRAMES = 64 };

__attribute__((noinline)) static int walk_ours(void) {
    uint32_t frame_ids[MAX_FRAMES];
    struct stack stack = {frame_ids, .capacity = MAX_FRAMES};
    unwind(&UNWIND_START_AT_CALLER(), &stack);
    return (int)stack.depth;
}

__attribute__((noinline)) static int walk_libunwind(void) {
    void *addresses[MAX_FRAMES];
    return unw_backtrace(addresses, MAX_FRAMES) - 1; /* it lists this function too */
}

__attribute__((noinline)) static double time_walks(int (*walk)(void), int *frames) {
    *frames = walk();
    uint64_t start_ns = clock_monotonic_ns();
    for (int done = 0; done < WALKS; done++)
        walk();
    return (double)(clock_monotonic_ns() - start_ns) / WALKS;
}

__attribute__((noinline)) static int descend(int depth) {
    if (depth > 0) {
        volatile int result = descend(depth - 1);
        return result;
    }
    int our_frames, their_frames;
    double ours_ns = time_walks(walk_ours, &our_frames);
    double theirs_ns = time_walks(walk_libunwind, &their_frames);
    printf("%.1f %.1f %d\n", ours_ns, theirs_ns, our_frames);
    if (our_frames != their_frames)
        fprintf(stderr, "memprof: libunwind found %d frames, not %d\n", their_frames, our_frames);
    return our_frames != their_frames;
}

int main(void) {
    libc_resolve();
    stack_memory_start();
    frames_start((struct address_range){0});
    return descend(24);
}
