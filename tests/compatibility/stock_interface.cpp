// The program of stock-interface.sh.
#include "test.h"

#include <dlfcn.h>
#include <sanitizer/allocator_interface.h>
#include <sanitizer/memprof_interface.h>
#include <string>

ALLOCATOR(unaligned)

static bool is_watching;

static void show(const char *event, const volatile void *block) {
    if (is_watching)
        printf("%s %d %zu\n", event, __sanitizer_get_ownership(block),
               __sanitizer_get_allocated_size(block));
}

void __sanitizer_malloc_hook(const volatile void *block, size_t) {
    show("weak malloc hook", block);
}

void __sanitizer_free_hook(const volatile void *block) {
    show("weak free hook", block);
}

static __attribute__((noinline)) char *mangled() {
    return OPAQUE((char *)malloc(64));
}

static void queries() {
    size_t before = __sanitizer_get_current_allocated_bytes();
    char *block = unaligned(100);
    printf("%zu more\n", __sanitizer_get_current_allocated_bytes() - before);
    printf("%d %d %d %zu %zu %zu\n", __sanitizer_get_ownership(block),
           __sanitizer_get_ownership(block + 1), __sanitizer_get_ownership(nullptr),
           __sanitizer_get_allocated_size_fast(block),
           __sanitizer_get_allocated_size(OPAQUE((char *)malloc(0))),
           __sanitizer_get_estimated_allocated_size(77));
    printf("%d %d %d %d %zu\n", __sanitizer_get_allocated_begin(block + 99) == block,
           !__sanitizer_get_allocated_begin(&before), __sanitizer_get_heap_size() > before,
           __sanitizer_get_free_bytes() > 0, __sanitizer_get_unmapped_bytes());
    __sanitizer_unaligned_store16(block + 1, 1);
    __sanitizer_unaligned_store32(block + 3, 2);
    __sanitizer_unaligned_store64(block + 7, 3);
    printf("%d %u %lu\n", __sanitizer_unaligned_load16(block + 1),
           __sanitizer_unaligned_load32(block + 3), __sanitizer_unaligned_load64(block + 7));

    int counts[6];
    for (int &count : counts)
        count = __sanitizer_install_malloc_and_free_hooks(
            [](const volatile void *at, size_t) { show("malloc hook", at); },
            [](const volatile void *at) { show("free hook", at); });
    printf("installed %d %d\n", counts[4], counts[5]);
    is_watching = true;
    free(OPAQUE((char *)realloc(OPAQUE((char *)malloc(10)), 20)));
    is_watching = false;
}

static __attribute__((noinline)) void *return_address() {
    return OPAQUE((char *)__builtin_return_address(0));
}

extern "C" __attribute__((noinline)) void symbols() {
    char text[4096], *address = (char *)return_address();
    for (const char *format : {"%F %L", "%f|%s|%l|%c|%%|%S"}) {
        __sanitizer_symbolize_pc(address, format, text, sizeof text);
        printf("%s %d\n", text, text[strlen(text) + 1]);
    }
    __sanitizer_symbolize_pc(address, "%f", text, 4);
    puts(text);
    void *offset;
    Dl_info module;
    dladdr(address, &module);
    int is_found = __sanitizer_get_module_and_offset_for_pc(address, text, sizeof text, &offset);
    printf("%d %d %d\n", is_found && access(text, X_OK) == 0,
           (char *)module.dli_fbase + (uintptr_t)offset == address,
           __sanitizer_get_module_and_offset_for_pc((void *)8, text, sizeof text, &offset));
    __sanitizer_symbolize_global(dlsym(RTLD_DEFAULT, "optind"), "%g", text, sizeof text);
    puts(text);
}

int main(int, char **arguments) {
    setvbuf(stdout, nullptr, _IONBF, 0);
    const char *task = arguments[1];
    mangled();
    if (!strcmp(task, "queries"))
        queries();
    if (!strcmp(task, "symbols"))
        symbols();
    if (!strcmp(task, "paths")) {
        __sanitizer_set_report_path("elsewhere/profile");
        std::string ending = "elsewhere/profile." + std::to_string(getpid());
        printf("%d %d\n", !!strstr(__sanitizer_get_report_path(), ending.c_str()),
               __memprof_profile_dump());
        __memprof_profile_reset();
    }
    if (!strcmp(task, "descriptor"))
        __sanitizer_set_report_fd((void *)(intptr_t)dup(STDERR_FILENO));
    if (!strcmp(task, "statistics") && unaligned(3 << 20))
        __memprof_print_accumulated_stats();
    if (!strcmp(task, "huge") || !strcmp(task, "large"))
        printf("%d\n", !unaligned(*task == 'h' ? 1UL << 41 : 2 << 20));
    if (!strcmp(task, "new"))
        OPAQUE(new char[1UL << 50]);
    if (!strcmp(task, "misaligned"))
        OPAQUE((char *)aligned_alloc(64, 10));
    if (!strcmp(task, "zero"))
        printf("%zu\n", __sanitizer_get_allocated_size(realloc(mangled(), OPAQUE(0UL))));
    if (!strcmp(task, "crash"))
        touch(OPAQUE((char *)8), 1);
    if (!strcmp(task, "abort"))
        abort();
}
