// Stock's raw versions 3, 4 and 5 are read with --binary. LLVM 19 writes 4, and 22 writes 5; this
// program also turns a version 4 file into version 3.
// RUN: stock() { \
// RUN:     "clang-$1" -fmemory-profile -O1 -g -fno-omit-frame-pointer -I"$tests/support" -I"$tests/../include" \
// RUN:         "$source" -o stock "${@:2}" && \
// RUN:     run ./stock && mv memprof.profraw.* raw; \
// RUN: }
// RUN: is_read() { \
// RUN:     report --binary stock "$1" && \
// RUN:     json_is '["kept<main",2,256,null]' \
// RUN:         'of("kept") | [(names | split("<")[0:2] | join("<")), .allocations, .bytes, .live_bytes]' && \
// RUN:     json_is true 'of("kept") | .accesses >= 10'; \
// RUN: }
// RUN: stock 22 -mllvm -memprof-histogram && is_read raw
// RUN: stock 22 -fuse-ld=lld && is_read raw
// RUN: stock 19 && is_read raw
// RUN: build_native -I"$tests/../include"
// RUN: ./native convert <raw >third
// RUN: llvm-profdata show --memory third --profiled-binary stock >shown && says shown 'Version: 3'
// RUN: is_read third
// RUN: report raw && says stderr 'give the program.*--binary'
// RUN: never_says report.json kept
// RUN: refuses "stock's runtime does not record" memprof report --by peak --binary stock raw
// RUN: run memprof run --by bytes -- ./stock && says stderr 'kept +stock-profiles.c'
#include "test.h"

#include <memprof/raw_format.h>
#include <stddef.h>

ALLOCATOR(kept)

static void convert(void) {
    static _Alignas(8) char file[1 << 20];
    size_t size = fread(file, 1, sizeof file, stdin);
    struct memprof_raw_header old = *(struct memprof_raw_header *)file;
    struct memprof_raw_header *header = (struct memprof_raw_header *)file;
    size_t count = *(uint64_t *)(file + old.mibs_offset);
    size_t kept_bytes = offsetof(struct memprof_raw_mib, histogram_buckets);
    header->version = 3;
    header->stacks_offset = (old.mibs_offset + 8 + count * kept_bytes + 7) / 8 * 8;
    header->total_bytes -= old.stacks_offset - header->stacks_offset;
    char *mibs = file + old.mibs_offset + 8;
    for (size_t index = 0; index < count; index++)
        memmove(mibs + index * kept_bytes, mibs + index * sizeof(struct memprof_raw_mib),
                kept_bytes);
    fwrite(file, 1, header->stacks_offset, stdout);
    fwrite(file + old.stacks_offset, 1, size - old.stacks_offset, stdout);
}

int main(int count, char **arguments) {
    (void)arguments;
    for (int index = 0; index < OPAQUE(2); index++)
        touch(kept(128), 5);
    if (count > 1)
        convert();
}
