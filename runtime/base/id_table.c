#include "base/id_table.h"

#include "base/pages.h"

static size_t chunk_length(unsigned chunk) {
    return (size_t)1 << (chunk + ID_TABLE_FIRST_CHUNK_LOG2);
}

static unsigned chunk_of(uint32_t id) {
    return floor_log2(id + chunk_length(0)) - ID_TABLE_FIRST_CHUNK_LOG2;
}

void *id_table_find(struct id_table *table, uint32_t id) {
    unsigned chunk = chunk_of(id);
    char *elements = LOAD_ACQUIRE(&table->chunks[chunk]);
    size_t index = id + chunk_length(0) - chunk_length(chunk);
    return elements ? elements + index * table->element_bytes : NULL;
}

void *id_table_make(struct id_table *table, uint32_t id) {
    unsigned chunk = chunk_of(id);
    if (!LOAD_RELAXED(&table->chunks[chunk])) {
        size_t chunk_bytes = chunk_length(chunk) * table->element_bytes;
        char *elements = (table->is_dense ? pages_map_dense : pages_map)(chunk_bytes);
        char *absent = NULL;
        if (!atomic_compare_exchange_strong(&table->chunks[chunk], &absent, elements))
            pages_unmap(elements, chunk_bytes);
    }
    return id_table_find(table, id);
}

void id_table_move(struct id_table *into, struct id_table *from, uint32_t last_id,
                   void (*merge)(void *into, const void *from)) {
    for (unsigned chunk = 0; chunk <= chunk_of(last_id); chunk++) {
        if (!into->chunks[chunk])
            into->chunks[chunk] = atomic_exchange(&from->chunks[chunk], NULL);
        uint64_t first_id = chunk_length(chunk) - chunk_length(0);
        uint64_t end_id = min_u64(first_id + chunk_length(chunk), (uint64_t)last_id + 1);
        for (uint64_t id = first_id; from->chunks[chunk] && id < end_id; id++)
            merge(id_table_find(into, (uint32_t)id), id_table_find(from, (uint32_t)id));
    }
    id_table_reset(from);
}

void id_table_reset(struct id_table *table) {
    for (unsigned chunk = 0; chunk < ID_TABLE_CHUNKS; chunk++)
        pages_unmap(atomic_exchange(&table->chunks[chunk], NULL),
                    chunk_length(chunk) * table->element_bytes);
}
