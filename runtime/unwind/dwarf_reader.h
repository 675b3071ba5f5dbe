/* Reads DWARF's number formats from mapped memory. Reading past the end yields zeros and sets
 * `has_failed`, so that callers need check only once. */
#ifndef MEMPROF_UNWIND_DWARF_READER_H
#define MEMPROF_UNWIND_DWARF_READER_H

#include "base/compiler.h"

struct dwarf_reader {
    const uint8_t *next;
    const uint8_t *end;
    bool has_failed;
};

static inline bool dwarf_has_more(const struct dwarf_reader *reader) {
    return !reader->has_failed && reader->next < reader->end;
}

/* Returns the start of the bytes skipped. */
static inline const uint8_t *dwarf_skip(struct dwarf_reader *reader, uint64_t size_bytes) {
    const uint8_t *start = reader->next;
    if (size_bytes > (uint64_t)(reader->end - start))
        reader->has_failed = true;
    else
        reader->next += size_bytes;
    return start;
}

static inline uint64_t dwarf_unsigned(struct dwarf_reader *reader, unsigned size_bytes) {
    const uint8_t *bytes = dwarf_skip(reader, size_bytes);
    uint64_t value = 0;
    for (unsigned index = 0; index < size_bytes && !reader->has_failed; index++)
        value |= (uint64_t)bytes[index] << (8 * index);
    return value;
}

static inline int64_t dwarf_extend_sign(uint64_t value, unsigned bits) {
    return bits == 0 || bits >= 64 ? (int64_t)value
                                   : (int64_t)(value << (64 - bits)) >> (64 - bits);
}

static inline int64_t dwarf_signed(struct dwarf_reader *reader, unsigned size_bytes) {
    return dwarf_extend_sign(dwarf_unsigned(reader, size_bytes), 8 * size_bytes);
}

static inline uint64_t dwarf_leb_bits(struct dwarf_reader *reader, unsigned *bits) {
    uint64_t value = 0;
    uint64_t byte;
    *bits = 0;
    do {
        byte = dwarf_unsigned(reader, 1);
        value |= (byte & 0x7f) << *bits;
        *bits += 7;
    } while ((byte & 0x80) && *bits < 64);
    return value;
}

static inline uint64_t dwarf_uleb(struct dwarf_reader *reader) {
    unsigned bits;
    return dwarf_leb_bits(reader, &bits);
}

static inline int64_t dwarf_sleb(struct dwarf_reader *reader) {
    unsigned bits;
    uint64_t value = dwarf_leb_bits(reader, &bits);
    return dwarf_extend_sign(value, bits);
}

#endif
