/* The ways in which ELF sections are compressed. */
#ifndef MEMPROF_TOOLS_COMPRESSION_H
#define MEMPROF_TOOLS_COMPRESSION_H

#include <stdbool.h>
#include <stddef.h>

struct bytes {
    const unsigned char *start;
    size_t size_bytes;
};

enum compression { COMPRESSION_NONE, COMPRESSION_ZLIB, COMPRESSION_ZSTD, COMPRESSION_XZ };

struct packed_bytes {
    struct bytes bytes;
    enum compression compression;
    size_t unpacked_bytes; /* as the file claims */
};

/* The most that a file's sections may unpack to, in all. Real ones grow less than tenfold. */
static inline size_t unpacking_limit_bytes(size_t file_bytes) {
    return ((size_t)64 << 20) + 64 * file_bytes;
}
#define UNPACKING_LIMIT_PROBLEM "it unpacks to more than the limit, 64 MiB plus 64 times its size"

/* Reads the size from the index at the end of an xz stream. Returns false if there is none. */
bool packed_bytes_from_xz(struct bytes stream, struct packed_bytes *packed);

/* Returns false unless exactly the claimed number of bytes comes out. Never writes more. */
bool packed_bytes_unpack(struct packed_bytes packed, unsigned char *output);

#endif
