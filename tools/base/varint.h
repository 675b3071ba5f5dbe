/* Numbers in seven-bit groups, low first, as protobuf and the merged format have them. */
#ifndef MEMPROF_TOOLS_VARINT_H
#define MEMPROF_TOOLS_VARINT_H

#include "base/memory.h"

typedef VECTOR(unsigned char) byte_buffer;

static inline void varint_append(byte_buffer *buffer, uint64_t value) {
    for (; value >= 0x80; value >>= 7)
        *APPEND(*buffer) = (unsigned char)(value | 0x80);
    *APPEND(*buffer) = (unsigned char)value;
}

/* The length, then the bytes. */
static inline void varint_append_bytes(byte_buffer *buffer, const void *bytes, size_t size_bytes) {
    varint_append(buffer, size_bytes);
    for (size_t index = 0; index < size_bytes; index++)
        *APPEND(*buffer) = ((const unsigned char *)bytes)[index];
}

#endif
