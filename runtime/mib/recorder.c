#include "mib/recorder.h"

struct mib_cache recorder_cache;
THREAD_LOCAL uint64_t recorder_latest_ticks;

void recorder_visit_locks(lock_visitor *visit) {
    contexts_visit_locks(visit);
    mib_cache_visit_locks(&recorder_cache, contexts_count(), visit);
}
