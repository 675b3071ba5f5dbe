#include "base/next_allocator.h"

#include "base/libc.h"

/* Until we start, nobody can have one of its blocks. */
static void free_nothing(void *pointer) {
    (void)pointer;
}

struct allocator next_allocator = {.free = free_nothing};

void next_allocator_resolve(void) {
#define RESOLVE(name) next_allocator.name = (__typeof__(name) *)libc_find_next(#name);
    NEXT_ALLOCATOR_FUNCTIONS(RESOLVE)
}

bool next_allocator_is_all_from(const struct dynamic_section *library) {
    bool is_all = true;
#define COMPARE(name) is_all &= is_same_module(library->symbols, (void *)next_allocator.name);
    NEXT_ALLOCATOR_FUNCTIONS(COMPARE)
    return is_all;
}
