// A hint on a call that is inlined ends up on the paths that allocate, and on no other.
// RUN: printf 'memprof-layout 1\ncold append fast-paths.cpp +1:5 _ZL3addP6Bufferc\n' >plan
// RUN: for flags in -fPIE -fPIC; do \
// RUN:     build_planned -O2 $flags -S -emit-llvm; \
// RUN:     never_says messages .; \
// RUN:     check CHECK planned; \
// RUN: done
//
// CHECK-LABEL: define {{.*}} @append(
// CHECK-NOT: __memprof_layout
// CHECK: br i1
// CHECK: __memprof_layout
// CHECK: {{call|invoke}} void @grow(
// CHECK: __memprof_layout
struct Buffer {
    char *next, *end;
};

extern "C" void grow(Buffer *buffer);

static void add(Buffer *buffer, char byte) {
    if (buffer->next == buffer->end)
        grow(buffer);
    *buffer->next++ = byte;
}

extern "C" void append(Buffer *buffer, char byte) {
    add(buffer, byte);
}
