#include "alloc/hooks.h"

#include "base/mode.h"
#include "base/options.h"

enum { MOST_HOOKS = 5 };

__attribute__((weak)) EXPORTED malloc_hook __sanitizer_malloc_hook;
__attribute__((weak)) EXPORTED free_hook __sanitizer_free_hook;
__attribute__((weak)) EXPORTED int __sanitizer_ignore_free_hook(const volatile void *block);

static struct {
    malloc_hook *on_malloc;
    free_hook *on_free;
} hooks[MOST_HOOKS];
static int hook_count;

void hooks_start(void) {
    if (options.max_allocation_size_mb || __sanitizer_malloc_hook || __sanitizer_free_hook ||
        __sanitizer_ignore_free_hook)
        mode_add(MODE_STOCK_HOOKS);
}

int hooks_add(malloc_hook *on_malloc, free_hook *on_free) {
    if (!on_malloc || !on_free || hook_count == MOST_HOOKS)
        return 0;
    hooks[hook_count].on_malloc = on_malloc;
    hooks[hook_count].on_free = on_free;
    mode_add(MODE_STOCK_HOOKS);
    return ++hook_count;
}

bool hooks_allow_size(size_t size_bytes) {
    return !options.max_allocation_size_mb ||
           size_bytes <= (size_t)options.max_allocation_size_mb * MIB;
}

void hooks_after_allocation(const void *block, size_t size_bytes) {
    if (__sanitizer_malloc_hook)
        __sanitizer_malloc_hook(block, size_bytes);
    for (int index = 0; index < hook_count; index++)
        hooks[index].on_malloc(block, size_bytes);
}

bool hooks_allow_free(const void *block) {
    if (__sanitizer_ignore_free_hook && __sanitizer_ignore_free_hook(block))
        return false;
    if (__sanitizer_free_hook)
        __sanitizer_free_hook(block);
    for (int index = 0; index < hook_count; index++)
        hooks[index].on_free(block);
    return true;
}
