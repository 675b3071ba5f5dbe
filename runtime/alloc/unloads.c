#include "alloc/unloads.h"

#include "base/next_allocator.h"
#include "process/entrance.h"
#include "process/host.h"
#include "unwind/frames.h"

#include <dlfcn.h>

static void (*next_free)(void *pointer);

/* free comes here by a tail call, so the caller is its own. */
static void note_and_free(void *pointer) {
    if (frames_is_in_loader((uintptr_t)__builtin_return_address(0)) && runtime_enter()) {
        frames_note_freed(pointer);
        runtime_leave();
    }
    next_free(pointer);
}

void unloads_start(void) {
    if (is_runtime_code(dlsym(RTLD_DEFAULT, "calloc")))
        return;
    next_free = next_allocator.free;
    next_allocator.free = note_and_free;
}
