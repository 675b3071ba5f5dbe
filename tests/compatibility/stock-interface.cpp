// A program that uses stock's interface, with clang's own headers, does the same on both runtimes.
// RUN: clang++ -fmemory-profile -O1 -g -fno-omit-frame-pointer -w -I"$tests/support" "$source" -o stock && build -O1 -w -fno-memprof-runtime -fmemory-profile
// RUN: alike() { local status=0; rm -rf memprof.profraw.* elsewhere; MEMPROF_OPTIONS=$1 ./stock "$2" >stock.stdout 2>stock.stderr || status=$?; rm -rf elsewhere; run_expecting $status "MEMPROF_OPTIONS=$1" ./app "$2" && diff stock.stdout stdout && for pattern in "${@:3}"; do says stock.stderr "$pattern" && says stderr "$pattern"; done; }
// RUN: alike '' queries && says stdout 'installed 5 0' && expect unaligned accesses=6
// RUN: alike '' symbols && says stdout '^in symbols .*stock-interface.cpp:[0-9]+' && says stdout '^1 1 0$'
// RUN: alike '' paths && test -s elsewhere/profile.* && expect_files 0
// RUN: alike print_text=1 descriptor 'Recorded MIBs'
// RUN: alike log_path=stderr:print_text=1 statistics '^Stats: 3M malloced \(0M for overhead\) by [0-9]+ calls' '^Stats: 0M realloced by 0 calls' '^Stats: StackDepot: [0-9]+ ids; '
// RUN: alike allocator_may_return_null=0:exitcode=9:log_path=stderr:print_text=1 huge 'requested allocation size 0x20000000000 exceeds maximum supported size of 0x10000000000' 'SUMMARY: MemProfiler: allocation-size-too-big'
// RUN: alike allocator_may_return_null=1:max_allocation_size_mb=1:log_path=stderr:print_text=1 large 'WARNING: MemProfiler failed to allocate 0x200000 bytes'
// RUN: alike allocator_may_return_null=1:log_path=stderr:print_text=1 new out-of-memory
// RUN: alike allocator_may_return_null=0:abort_on_error=1 misaligned
// RUN: alike allocator_frees_and_returns_null_on_realloc_zero=0 zero && alike '' zero
// RUN: alike handle_segv=1 crash DEADLYSIGNAL && expect_files 1 && alike handle_segv=0 crash && expect_files 0 && alike handle_abort=1:exitcode=4 abort DEADLYSIGNAL
//
// Every option of stock's is known, or is listed as ignored; included files are read in place.
// RUN: MEMPROF_OPTIONS=help=1 ./stock none 2>&1 | sed -n 's/^\t\([a-z0-9_]*\)$/\1/p' >names && run MEMPROF_OPTIONS=help=1 ./app none && mv stderr help && test "$(wc -l <names)" -gt 90
// RUN: for name in $(<names); do grep -qx $'\t'"$name" help || { says "$tests/../docs/compatibility.md" "\`$name\`" && run_quietly "MEMPROF_OPTIONS=$name=1" ./app none; } || exit; done
// RUN: for name in stock app; do printf 'print_text=1\r\nprint_terse=0 log_path=stderr\n' >$name.options; done && alike 'log_path=x:include=%b.options:include_if_exists=missing:print_terse=1' none '^MIB:[0-9]+/1/64.00/64/64/'
// RUN: run MEMPROF_OPTIONS=include=missing ./app none && says stderr "cannot read options from 'missing'"
// RUN: echo include=loop >loop && run MEMPROF_OPTIONS=include=loop ./app none && says stderr 'Too many levels'
// RUN: alike "print_text=1:log_path=stderr:demangle=0:strip_path_prefix=$tests/" none ' in _ZL7mangledv compatibility/stock-interface.cpp:[0-9]+:[0-9]+$'
//
// The text has the same lines, number for number.
// RUN: shapes() { sed -E 's/0x[0-9a-f]+/X/g; s/[0-9]+/N/g; s/\t(X-X)\t.*/\1/; s/(#N X) .*/\1/' "$1" | sort -u; }
// RUN: for terse in 0 1; do alike print_text=1:print_terse=$terse:print_module_map=1:log_path=stderr none && diff <(shapes stock.stderr) <(shapes stderr) || exit; done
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
