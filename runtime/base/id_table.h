/* An array by dense 32-bit id that grows without moving, so that readers need no lock.
 * Chunk N holds twice as many elements as chunk N - 1. Elements start as zeros. */
#ifndef MEMPROF_BASE_ID_TABLE_H
#define MEMPROF_BASE_ID_TABLE_H

#include "base/compiler.h"

enum { ID_TABLE_FIRST_CHUNK_LOG2 = 8, ID_TABLE_CHUNKS = 33 - ID_TABLE_FIRST_CHUNK_LOG2 };

struct id_table {
    size_t element_bytes;
    bool is_dense; /* most ids will be used, so large chunks get huge pages */
    _Atomic(char *) chunks[ID_TABLE_CHUNKS];
};

static inline size_t id_table_chunk_length(unsigned chunk) {
    return (size_t)1 << (chunk + ID_TABLE_FIRST_CHUNK_LOG2);
}

static inline unsigned id_table_chunk_of(uint32_t id) {
    return floor_log2(id + id_table_chunk_length(0)) - ID_TABLE_FIRST_CHUNK_LOG2;
}

/* The element, or NULL if nothing in its chunk was ever made. */
static inline void *id_table_find(struct id_table *table, uint32_t id) {
    unsigned chunk = id_table_chunk_of(id);
    char *elements = LOAD_ACQUIRE(&table->chunks[chunk]);
    size_t index = id + id_table_chunk_length(0) - id_table_chunk_length(chunk);
    return elements ? elements + index * table->element_bytes : NULL;
}

/* The element, or NULL if there is no memory. Threads may call this at the same time. */
void *id_table_make(struct id_table *table, uint32_t id);

/* Empties `from` into `into`, which has elements of the same size. A chunk that `into` lacks is
 * handed over whole; in the others, `merge` is called for each id up to `last_id`. Nobody else may
 * be using either table. */
void id_table_move(struct id_table *into, struct id_table *from, uint32_t last_id,
                   void (*merge)(void *into, const void *from));

/* Zeroes every element. Nobody else may be using the table. */
void id_table_reset(struct id_table *table);

#endif
