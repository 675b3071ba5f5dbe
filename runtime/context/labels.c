#include "context/labels.h"

#include "base/libc.h"
#include "base/messages.h"
#include "base/pages.h"
#include "base/word_map.h"

THREAD_LOCAL uint32_t labels_current;

static struct lock labels_lock; /* guards changes to all below */
static struct word_map by_hash;
static const struct label_set *by_id[LABELS_MOST_IDS] = {&(struct label_set){0}};
static _Atomic uint32_t last_id;
static _Atomic uint32_t overflow_id;
static struct piece_pool storage;

struct draft {
    uint32_t count;
    struct memprof_label labels[MEMPROF_MAX_LABELS];
};

static bool is_too_long(const char *text) {
    return glibc.strnlen(text, MEMPROF_MAX_LABEL_BYTES + 1) > MEMPROF_MAX_LABEL_BYTES;
}

/* Returns false if the result would be past a limit. */
static bool apply(struct draft *draft, struct memprof_label change) {
    struct memprof_label *end = draft->labels + draft->count;
    struct memprof_label *place = draft->labels;
    int order = 1;
    while (place < end && (order = glibc.strcmp(change.key, place->key)) > 0)
        place++;
    if (order == 0) {
        glibc.memmove(place, place + 1, (size_t)(--end - place) * sizeof *place);
        draft->count--;
    }
    if (!change.value)
        return true;
    if (draft->count == MEMPROF_MAX_LABELS || is_too_long(change.key) || is_too_long(change.value))
        return false;
    glibc.memmove(place + 1, place, (size_t)(end - place) * sizeof *place);
    *place = change;
    draft->count++;
    return true;
}

static uint64_t hash_with(uint64_t hash, const char *text) {
    do
        hash = (hash ^ (unsigned char)*text) * 0x100000001b3;
    while (*text++);
    return hash;
}

static uint64_t hash_of(const struct draft *draft) {
    uint64_t hash = 1;
    for (uint32_t index = 0; index < draft->count; index++)
        hash = hash_with(hash_with(hash, draft->labels[index].key), draft->labels[index].value);
    return hash | (uint64_t)1 << 63;
}

static bool is_same(const struct label_set *set, const struct draft *draft) {
    for (uint32_t index = 0; set->count == draft->count && index < set->count; index++)
        if (glibc.strcmp(set->labels[index].key, draft->labels[index].key) ||
            glibc.strcmp(set->labels[index].value, draft->labels[index].value))
            return false;
    return set->count == draft->count;
}

static uint32_t find(const struct draft *draft, uint64_t hash) {
    const struct label_set *set = (const struct label_set *)word_map_get(&by_hash, hash);
    while (set && !is_same(set, draft))
        set = set->same_hash;
    return set ? set->id : 0;
}

static const char *keep_text(const char *text) {
    char *copy = piece_pool_take(&storage, glibc.strlen(text) + 1);
    return copy ? glibc.strcpy(copy, text) : NULL;
}

/* Under the lock. Returns 0 if there is no memory. */
static uint32_t add(const struct draft *draft, uint64_t hash) {
    struct label_set *set =
        piece_pool_take(&storage, sizeof *set + draft->count * sizeof *set->labels);
    if (!set)
        return 0;
    *set = (struct label_set){(const struct label_set *)word_map_get(&by_hash, hash), last_id + 1,
                              draft->count};
    for (uint32_t index = 0; index < set->count; index++) {
        set->labels[index] = (struct memprof_label){keep_text(draft->labels[index].key),
                                                    keep_text(draft->labels[index].value)};
        if (!set->labels[index].key || !set->labels[index].value)
            return 0;
    }
    by_id[set->id] = set;
    STORE_RELEASE(&last_id, set->id);
    word_map_put(&by_hash, hash, (uintptr_t)set);
    return set->id;
}

static uint32_t overflow(void) {
    static const struct draft overflow_set = {1, {{MEMPROF_OVERFLOW_LABEL, "true"}}};
    if (overflow_id)
        return overflow_id;
    lock_acquire(&labels_lock);
    if (!overflow_id && (overflow_id = add(&overflow_set, hash_of(&overflow_set))))
        message("labels past a limit (%d sets of %d labels, with %d bytes to a key or value) are "
                "replaced by " MEMPROF_OVERFLOW_LABEL "=true",
                MEMPROF_MAX_LABEL_SETS, MEMPROF_MAX_LABELS, MEMPROF_MAX_LABEL_BYTES);
    lock_release(&labels_lock);
    return overflow_id;
}

uint32_t labels_change(uint32_t from, const struct memprof_label *changes, size_t count) {
    if (from && from == overflow_id) /* what its labels were is not known */
        return from;
    struct draft draft = {.count = by_id[from]->count};
    glibc.memcpy(draft.labels, by_id[from]->labels, draft.count * sizeof *draft.labels);
    for (size_t index = 0; index < count; index++)
        if (changes[index].key && !apply(&draft, changes[index]))
            return overflow();
    uint64_t hash = hash_of(&draft);
    uint32_t id = find(&draft, hash);
    if (id || draft.count == 0)
        return id;
    lock_acquire(&labels_lock);
    id = find(&draft, hash);
    if (!id && last_id - (overflow_id != 0) < MEMPROF_MAX_LABEL_SETS)
        id = add(&draft, hash);
    lock_release(&labels_lock);
    return id ? id : overflow();
}

uint32_t labels_last_id(void) {
    return LOAD_ACQUIRE(&last_id);
}

const struct label_set *labels_get(uint32_t id) {
    return by_id[id];
}

void labels_visit_locks(lock_visitor *visit) {
    visit(&labels_lock);
}
