#include "mib/recorder.h"

struct mib_cache recorder_cache;

void recorder_visit_locks(lock_visitor *visit) {
    contexts_visit_locks(visit);
    mib_cache_visit_locks(&recorder_cache, contexts_count(), visit);
}
