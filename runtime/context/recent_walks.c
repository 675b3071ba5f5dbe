#include "context/recent_walks.h"

#include "base/slots.h"

#define TABLE_BYTES (sizeof(struct recent_walk) << RECENT_WALKS_LOG2)
enum { WALKS_BEFORE_STARTING = 4096 };

static struct slots tables;
THREAD_LOCAL struct recent_walk *recent_walks;
static THREAD_LOCAL uint32_t walks_without;

void recent_walks_consider_starting(void) {
    if (++walks_without == WALKS_BEFORE_STARTING)
        recent_walks = slots_take(&tables, TABLE_BYTES);
}

void recent_walks_release(void) {
    slots_give(&tables, recent_walks, TABLE_BYTES);
    recent_walks = NULL;
    walks_without = 0;
}
