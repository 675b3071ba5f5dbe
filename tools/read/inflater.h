/* Reads a gzip stream through a small window, so that nothing is unpacked before it is needed.
 * zlib's gzread would need a file, and ignores what follows the stream. */
#ifndef MEMPROF_TOOLS_INFLATER_H
#define MEMPROF_TOOLS_INFLATER_H

#include "base/cursor.h"

#define ZLIB_CONST
#include <zlib.h>

struct inflater {
    struct cursor window; /* unpacked and not yet read; shares its problem with `packed` */
    struct cursor packed;
    z_stream stream;
    unsigned char *buffer;
    size_t capacity_bytes;
    bool has_ended;
};

/* Refuses a stream that states a size above MERGED_MAX_BODY_BYTES, or later grows past that. */
void inflater_start(struct inflater *inflater, struct cursor packed);

/* Makes the window hold this many bytes, or all that are left. */
void inflater_fill(struct inflater *inflater, size_t wanted_bytes);

static inline uint64_t inflater_varint(struct inflater *inflater) {
    enum { LONGEST_BYTES = 10 };
    if (inflater->window.left_bytes < LONGEST_BYTES)
        inflater_fill(inflater, LONGEST_BYTES);
    return cursor_varint(&inflater->window);
}

/* If the reader has found a problem, and the stream turns out to be damaged, that is reported in
 * its place. */
void inflater_end(struct inflater *inflater);

#endif
