/* The sets of key/value labels that threads have had, each with a dense id. Set 0 is empty. */
#ifndef MEMPROF_CONTEXT_LABELS_H
#define MEMPROF_CONTEXT_LABELS_H

#include "base/lock.h"

#include <memprof/labels.h>

/* The limit is on the sets that the program makes, beside the empty and the overflow set. */
enum { LABELS_MOST_IDS = MEMPROF_MAX_LABEL_SETS + 2 };

struct label_set {
    const struct label_set *same_hash;
    uint32_t id;
    uint32_t count;
    struct memprof_label labels[]; /* by key */
};

extern HIDDEN THREAD_LOCAL uint32_t labels_current;

/* The set that the changes make of another; a change without a value removes its key. Past a limit,
 * it is the overflow set. Finding a known set takes no lock, and no memory. */
uint32_t labels_change(uint32_t from, const struct memprof_label *changes, size_t count);

/* Ids run from 0 to this. */
uint32_t labels_last_id(void);
const struct label_set *labels_get(uint32_t id);

void labels_visit_locks(lock_visitor *visit);

#endif
