/* Two threads, each with its shard of a cache whose entries are listed for eviction. The sweeps
 * read only the entries; their values are rarely wanted. Written to show what heap layout can gain.
 * The argument sizes the cache. */
#include "workload.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum { SHARDS = 2, CHUNKS_PER_VALUE = 4, SWEPT_ENTRIES = 40000000 };

struct chunk {
    struct chunk *next;
    char bytes[40];
};

struct entry {
    struct entry *next;
    struct chunk *value;
    uint64_t key;
    uint64_t expiry;
    uint64_t hits;
};

struct shard {
    pthread_t thread;
    long entry_count;
    uint64_t checksum;
};

static struct chunk *make_value(uint64_t key) {
    struct chunk *value = NULL;
    for (int index = 0; index < CHUNKS_PER_VALUE; index++) {
        struct chunk *chunk = malloc(sizeof *chunk);
        chunk->next = value;
        memset(chunk->bytes, (int)(key & 0x7f), sizeof chunk->bytes);
        value = chunk;
    }
    return value;
}

static void *serve(void *argument) {
    struct shard *shard = argument;
    uint64_t state = 1, checksum = 0;
    struct entry *newest = NULL;
    for (long index = 0; index < shard->entry_count; index++) {
        struct entry *entry = malloc(sizeof *entry);
        *entry = (struct entry){newest, make_value((uint64_t)index), (uint64_t)index,
                                next_random(&state) % 100000, 0};
        newest = entry;
    }
    for (uint64_t now = 0; now < (uint64_t)(SWEPT_ENTRIES / shard->entry_count); now++)
        for (struct entry *entry = newest; entry; entry = entry->next)
            if (entry->expiry == now)
                checksum += entry->key + (uint64_t)entry->value->bytes[0] + entry->hits++;
    shard->checksum = checksum;
    return NULL;
}

int main(int argument_count, char **arguments) {
    struct shard shards[SHARDS];
    for (int index = 0; index < SHARDS; index++) {
        shards[index].entry_count = scaled(argument_count, arguments, 200000);
        if (pthread_create(&shards[index].thread, NULL, serve, &shards[index]) != 0)
            return 1;
    }
    for (int index = 0; index < SHARDS; index++) {
        pthread_join(shards[index].thread, NULL);
        printf("%lu\n", shards[index].checksum);
    }
}
