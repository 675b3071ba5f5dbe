/* The sources of blocks. A snapshot and the peak find the live blocks by asking each in turn. */
#ifndef MEMPROF_RECORD_SOURCES_H
#define MEMPROF_RECORD_SOURCES_H

#include "record/block.h"

struct live_walk {
    void (*visit)(const struct block *block, uint64_t accesses, void *argument);
    void *argument;
    bool needs_accesses; /* otherwise they may be given as 0 */
};

struct block_source {
    /* Other threads may begin blocks meanwhile. It may leave out a block that was
     * inherited in a fork and has not been accessed since. */
    void (*walk_live_blocks)(const struct live_walk *walk);
    struct block_source *next;
};

/* While the process has one thread. */
void sources_add(struct block_source *source);

void sources_walk_live_blocks(const struct live_walk *walk);

#endif
