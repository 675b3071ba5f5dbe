// Stock's -memprof-runtime-default-options works with our pass. An object that was compiled
// without it does not hide it, and the environment overrides it.
// RUN: load=(-Xclang -load -Xclang "$(find "$build/lib" -name memprof-plugin.so)")
// RUN: build -DOTHER -c -o other.o "${load[@]}" -mllvm -memprof-runtime-default-options=log_path=chosen
// RUN: build other.o && run_quietly ./app && expect_files 0 && read_profiles chosen.* && expect block accesses=3
// RUN: run_quietly MEMPROF_OPTIONS=log_path=overridden ./app && read_profiles overridden.*
// RUN: nm other.o >symbols && never_says symbols __memprof_histogram
#ifdef OTHER
int other;
#else
#include "test.h"

ALLOCATOR(block)

int main(void) {
    touch(block(10), 3);
}
#endif
