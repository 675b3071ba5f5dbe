// The pass's optimisations, seen in the code that it leaves. A bump is a volatile store.
// RUN: build -O2 -fno-unroll-loops -fno-vectorize -fno-slp-vectorize -fno-discard-value-names -S -emit-llvm -o app.ll
// RUN: FileCheck --implicit-check-not='store volatile' --input-file=app.ll "$source"
// RUN: awk -v RS= '/!llvm.loop/' app.ll >loops
// RUN: test "$(grep -c 'llvm.loop' loops)" = 2 && never_says loops 'store volatile'
#include <stddef.h>
#include <string.h>

struct node {
    long key, left, right;
};
struct large {
    char bytes[1000];
};

void unknown(void *);
long table[100];
_Thread_local long per_thread[100];

// CHECK-LABEL: @not_heap(
long not_heap(int index) {
    long local[100];
    unknown(local);
    return local[index] + table[index] + per_thread[index];
}

// CHECK-LABEL: @straight_run(
// CHECK: add i64 %{{.*}}, 3
// CHECK-NEXT: store volatile
long straight_run(struct node *nodes, int index) {
    return nodes->key + nodes[1].left + nodes[index].right;
}

// CHECK-LABEL: @flushes_before_a_call(
// CHECK: store volatile
// CHECK: call void @unknown
// CHECK: store volatile
void flushes_before_a_call(struct node *node) {
    node->left = 1;
    unknown(node);
    node->right = 2;
}

// CHECK-LABEL: @byte_offset(
// CHECK-COUNT-2: store volatile
long byte_offset(char *base, size_t offset) {
    return *(long *)base + *(long *)(base + offset);
}

// The trip count gives the count, so there is no register for it.
// CHECK-LABEL: @counted_loop(
// CHECK-NOT: memprof.count
// CHECK: store volatile
// CHECK-NOT: memprof.count
void counted_loop(long *values, size_t count) {
    for (size_t index = 0; index < count; index++)
        values[index] *= 3;
}

// CHECK-LABEL: @search_loop(
// CHECK: memprof.count{{.*}} = phi i64
// CHECK: store volatile
size_t search_loop(const long *values) {
    size_t index = 0;
    while (values[index] != 7)
        index++;
    return index;
}

// CHECK-LABEL: @small_copy(
// CHECK: call void @llvm.memcpy.inline
// CHECK: add i64 %{{.*}}, 6
// CHECK-NEXT: store volatile
void small_copy(struct node *nodes) {
    nodes[0] = nodes[1];
}

// CHECK-LABEL: @large_copy(
// CHECK: call ptr @__memprof_memcpy
void large_copy(struct large *to, const struct large *from) {
    *to = *from;
}
