#include "record/sources.h"

static struct block_source *sources;

void sources_add(struct block_source *source) {
    source->next = sources;
    sources = source;
}

void sources_walk_live_blocks(const struct live_walk *walk) {
    for (const struct block_source *source = sources; source; source = source->next)
        source->walk_live_blocks(walk);
}
