#include "base/id_table.h"

#include "base/pages.h"

void *id_table_make(struct id_table *table, uint32_t id) {
    unsigned chunk = id_table_chunk_of(id);
    if (!LOAD_RELAXED(&table->chunks[chunk])) {
        size_t chunk_bytes = id_table_chunk_length(chunk) * table->element_bytes;
        char *elements = (table->is_dense ? pages_map_dense : pages_map)(chunk_bytes);
        char *absent = NULL;
        if (!atomic_compare_exchange_strong(&table->chunks[chunk], &absent, elements))
            pages_unmap(elements, chunk_bytes);
    }
    return id_table_find(table, id);
}

void id_table_move(struct id_table *into, struct id_table *from, uint32_t last_id,
                   void (*merge)(void *into, const void *from)) {
    for (unsigned chunk = 0; chunk <= id_table_chunk_of(last_id); chunk++) {
        if (!into->chunks[chunk])
            into->chunks[chunk] = atomic_exchange(&from->chunks[chunk], NULL);
        uint64_t first_id = id_table_chunk_length(chunk) - id_table_chunk_length(0);
        uint64_t end_id = min_u64(first_id + id_table_chunk_length(chunk), (uint64_t)last_id + 1);
        for (uint64_t id = first_id; from->chunks[chunk] && id < end_id; id++)
            merge(id_table_find(into, (uint32_t)id), id_table_find(from, (uint32_t)id));
    }
    id_table_reset(from);
}

void id_table_reset(struct id_table *table) {
    for (unsigned chunk = 0; chunk < ID_TABLE_CHUNKS; chunk++)
        pages_unmap(atomic_exchange(&table->chunks[chunk], NULL),
                    id_table_chunk_length(chunk) * table->element_bytes);
}
