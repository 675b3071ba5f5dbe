#include "symbols/compression.h"

#include <lzma.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

enum { XZ_MEMORY_LIMIT_BYTES = 128 << 20 }; /* `xz -9` needs 65 MiB */

bool packed_bytes_from_xz(struct bytes stream, struct packed_bytes *packed) {
    if (stream.size_bytes < LZMA_STREAM_HEADER_SIZE)
        return false;
    size_t footer = stream.size_bytes - LZMA_STREAM_HEADER_SIZE;
    lzma_stream_flags flags;
    if (lzma_stream_footer_decode(&flags, stream.start + footer) != LZMA_OK ||
        flags.backward_size > footer)
        return false;
    lzma_index *index;
    uint64_t limit_bytes = XZ_MEMORY_LIMIT_BYTES;
    size_t position = footer - flags.backward_size;
    if (lzma_index_buffer_decode(&index, &limit_bytes, NULL, stream.start, &position, footer) !=
        LZMA_OK)
        return false;
    *packed = (struct packed_bytes){stream, COMPRESSION_XZ, lzma_index_uncompressed_size(index)};
    lzma_index_end(index, NULL);
    return true;
}

bool packed_bytes_unpack(struct packed_bytes packed, unsigned char *output) {
    struct bytes input = packed.bytes;
    size_t wanted_bytes = packed.unpacked_bytes;
    switch (packed.compression) {
    case COMPRESSION_NONE:
        memcpy(output, input.start, wanted_bytes);
        return true;
    case COMPRESSION_ZLIB: {
        uLongf got_bytes = wanted_bytes;
        return uncompress(output, &got_bytes, input.start, input.size_bytes) == Z_OK &&
               got_bytes == wanted_bytes;
    }
    case COMPRESSION_ZSTD:
        return ZSTD_decompress(output, wanted_bytes, input.start, input.size_bytes) == wanted_bytes;
    case COMPRESSION_XZ: {
        uint64_t limit_bytes = XZ_MEMORY_LIMIT_BYTES;
        size_t read_bytes = 0, got_bytes = 0;
        return lzma_stream_buffer_decode(&limit_bytes, 0, NULL, input.start, &read_bytes,
                                         input.size_bytes, output, &got_bytes,
                                         wanted_bytes) == LZMA_OK &&
               got_bytes == wanted_bytes;
    }
    }
    return false;
}
