// Options, their syntax and precedence, and the profile's name.
// RUN: build -O1 && run_quietly ./app
// RUN: read -r pid <stdout && test -f memprof.profraw.$pid
// RUN: expect 'deep<deep' depth=63 cut=1
// RUN: test "$(stat -c %a memprof.profraw.*)" = "$(printf %o $((0660 & ~$(umask))))"
// RUN: run_quietly MEMPROF_OPTIONS=malloc_context_size=4 ./app && expect 'deep<deep<deep' depth=3
// RUN: run_quietly MEMPROF_OPTIONS=malloc_context_size=-5 ./app && expect '' depth=0 allocations=2
// RUN: run_quietly MEMPROF_OPTIONS=$'log_path=x, log_path="new dir/a:b"\r\nlog_exe_name=yes\tlog_suffix=.raw' ./app
// RUN: read_profiles "new dir/a:b.app.$(<stdout).raw" && expect deep allocations=1
// RUN: run_quietly HOME="$PWD/home" MEMPROF_OPTIONS=log_path=%H/%p-%% ./app && test -f "home/$(<stdout)-%.$(<stdout)"
// RUN: run_quietly MEMPROF_OPTIONS=dump_at_exit=0 ./app && expect_files 0
// RUN: run MEMPROF_OPTIONS=help=1 ./app && check HELP stderr
// RUN: expect deep allocations=1
// RUN: build -O1 -fmemprof-runtime='out dir' && run_quietly ./app
// RUN: test -f "out dir/memprof.profraw.$(<stdout)"
// RUN: run_quietly MEMPROF_OPTIONS=log_path=elsewhere ./app && test -f "elsewhere.$(<stdout)"
// RUN: build -O1 -DDEFAULTS && run_quietly ./app
// RUN: expect deep depth=1
// RUN: run_quietly MEMPROF_OPTIONS=malloc_context_size=3 ./app && expect deep depth=2
// HELP: Available flags for MemProfiler:
// HELP: malloc_context_size
// HELP-NEXT: - {{.+}} (Current Value: 64)
// HELP: mem_info_cache_entries
// HELP-NEXT: (Current Value: 16381)
#include "test.h"

#include <memprof/memprof.h>

#ifdef DEFAULTS
const char *__memprof_default_options(void) {
    return "malloc_context_size=2";
}
#endif

NAMED char *deep(int depth) {
    return OPAQUE(depth > 0 ? deep(depth - 1) : (char *)malloc(1));
}

int main(void) {
    free(deep(100));
    printf("%d\n", getpid());
}
