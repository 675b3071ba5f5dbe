/* Reads untrusted bytes. The first problem sticks; after it, every read yields zeros. */
#ifndef MEMPROF_TOOLS_CURSOR_H
#define MEMPROF_TOOLS_CURSOR_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

struct cursor {
    const unsigned char *next;
    size_t left_bytes;
    const char **problem; /* shared with the cursors that are cut from this one */
};

static inline bool cursor_is_good(const struct cursor *cursor) {
    return !*cursor->problem;
}

/* Returns whether all is still well. */
static inline bool cursor_require(struct cursor *cursor, bool condition, const char *problem) {
    if (!condition && cursor_is_good(cursor))
        *cursor->problem = problem;
    return cursor_is_good(cursor);
}

/* Takes `count` items off the front. No count is used before it has passed through here. */
static inline struct cursor cursor_take(struct cursor *cursor, uint64_t count,
                                        uint64_t item_bytes) {
    struct cursor part = {cursor->next, 0, cursor->problem};
    uint64_t size_bytes;
    bool fits =
        !__builtin_mul_overflow(count, item_bytes, &size_bytes) && size_bytes <= cursor->left_bytes;
    if (cursor_require(cursor, fits, "a count or size in it reaches past its end")) {
        part.left_bytes = size_bytes;
        cursor->next += size_bytes;
        cursor->left_bytes -= size_bytes;
    }
    return part;
}

/* Fills a structure from a record that may be longer or shorter. */
static inline void cursor_read(struct cursor *cursor, uint64_t record_bytes, void *structure,
                               size_t structure_bytes) {
    struct cursor record = cursor_take(cursor, 1, record_bytes);
    size_t size_bytes = record.left_bytes < structure_bytes ? record.left_bytes : structure_bytes;
    memset(structure, 0, structure_bytes);
    memcpy(structure, record.next, size_bytes);
}

static inline uint64_t cursor_word(struct cursor *cursor) {
    uint64_t word = 0;
    if (cursor_take(cursor, 1, sizeof word).left_bytes)
        memcpy(&word, cursor->next - sizeof word, sizeof word);
    return word;
}

static inline uint64_t cursor_varint(struct cursor *cursor) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && cursor_take(cursor, 1, 1).left_bytes; shift += 7) {
        value |= (uint64_t)(cursor->next[-1] & 0x7f) << shift;
        if (cursor->next[-1] < 0x80)
            return value;
    }
    cursor_require(cursor, false, "a number in it is too long");
    return 0;
}

#endif
