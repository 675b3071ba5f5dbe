// The text formats, and where each goes.
// RUN: build -O2 && run MEMPROF_OPTIONS=print_terse=1 ./app
// RUN: check TERSE stderr
// RUN: check STACK stderr
// RUN: expect allocate allocations=3 && test ! -s stdout
// RUN: run_quietly MEMPROF_OPTIONS=print_text=1 ./app && cat memprof.profraw.* >text
// RUN: check FULL text && check STACK text
// RUN: run_quietly MEMPROF_OPTIONS=print_text=1:print_terse=1:log_path=stdout ./app && expect_files 0
// RUN: check BARE stdout && check STACK stdout
// RUN: run MEMPROF_OPTIONS=print_text=1:print_module_map=1:log_path=stderr ./app && check MAP stderr
// RUN: run MEMPROF_OPTIONS=print_terse=1:log_path=stderr ./app && check TERSE stderr
// RUN: expect allocate allocations=3
// RUN: run_quietly MEMPROF_OPTIONS=log_path=stdout ./app && read_profiles stdout
// RUN: expect allocate bytes=32
// RUN: run MEMPROF_OPTIONS=atexit=1:print_module_map=1 ./app && check STATS stderr
// RUN: expect allocate bytes=32
// RUN: run MEMPROF_OPTIONS=log_path=stderr:print_mem_info_cache_miss_rate=1:atexit=1 ./app && cat stderr stderr >both
// RUN: says both 'Overall miss rate: 0 / 3 '
// RUN: says both 'by 3 calls'
// RUN: report both && json_is 32 '[.contexts[].bytes] | add'
// RUN: run MEMPROF_OPTIONS=print_terse=1:symbolize=0 ./app && check OFFSETS stderr
// RUN: for broken in /no/such/program /bin/false /bin/echo; do \
// RUN:     run MEMPROF_SYMBOLIZER_PATH=$broken MEMPROF_OPTIONS=print_terse=1 ./app; \
// RUN:     says stderr "because $broken failed"; \
// RUN:     says stderr '#1 0x[0-9a-f]+  \(/.*/app\+0x'; \
// RUN: done
// RUN: mkdir -p 'odd "name" %s'
// RUN: cp app 'odd "name" %s'
// RUN: run MEMPROF_OPTIONS=print_terse=1 odd*/app && check STACK stderr
//
// TERSE: {{^}}MIB:StackID/AllocCount/AveSize/MinSize/MaxSize/AveAccessCount/MinAccessCount/MaxAccessCount/AveLifetime/MinLifetime/MaxLifetime/NumMigratedCpu/NumLifetimeOverlaps/NumSameAllocCpu/NumSameDeallocCpu{{$}}
// TERSE-NEXT: {{^}}MIB:1/3/10.66/10/11/1.00/0/2/{{[0-9]+\.[0-9][0-9](/[0-9]+){6}$}}
// BARE-NOT: StackID
// BARE: {{^}}MIB:1/3/10.66/10/11/1.00/0/2/
// FULL: Recorded MIBs (incl. live on exit):
// FULL-NEXT: Memory allocation stack id = 1
// FULL-NEXT: alloc_count 3, size (ave/min/max) 10.66 / 10 / 11
// FULL-NEXT: access_count (ave/min/max): 1.00 / 0 / 2
// FULL-NEXT: lifetime (ave/min/max): {{[0-9]+\.[0-9][0-9] / [0-9]+ / [0-9]+$}}
// FULL-NEXT: num migrated: {{.}}, num lifetime overlaps: 0, num same alloc cpu: {{.}}, num same dealloc_cpu: {{.}}
// FULL-NEXT: {{^}}AccessCountHistogram[0]:
// STACK: Stack for id 1:
// STACK-NEXT: #0 0x{{[0-9a-f]+}} in malloc ({{.*}}app+0x{{[0-9a-f]+}}) (BuildId: {{[0-9a-f]+}})
// STACK-NEXT: #1 0x[[PC:[0-9a-f]+]] in allocate {{.*}}text-formats.c:{{[0-9]+:[0-9]+$}}
// STACK-NEXT: #2 0x[[PC]] in main {{.*}}text-formats.c:
// MAP: ==[[PID:[0-9]+]]==Process memory map follows:
// MAP: 0x{{[0-9a-f]{12}-0x[0-9a-f]{12} .*}}/app
// MAP: ==[[PID]]==End of process memory map.
// MAP-NEXT: Recorded MIBs
// STATS-NOT: memory map
// STATS: MemProfiler exit stats:
// STATS-NEXT: Stats: 0M malloced (0M for overhead) by 3 calls
// OFFSETS: #1 0x{{[0-9a-f]+}} ({{.*}}app+0x{{[0-9a-f]+}}) (BuildId:
#include "test.h"

static inline char *allocate(size_t size) {
    return OPAQUE((char *)malloc(size));
}

int main(void) {
    for (int index = 0; index < OPAQUE(3); index++) {
        char *block = allocate(10 + (index > 0));
        touch(block, index);
        free(block);
    }
}
