#include "read/inflater.h"

#include "base/memory.h"
#include "profile/merged_format.h"

#include <stdlib.h>

enum {
    GZIP_WINDOW = MAX_WBITS + 16,
    BUFFER_BYTES = 1 << 16,
    STEP_BYTES = 1 << 30,
    GREATEST_RATIO = 1032, /* of deflate */
    DIAGNOSIS_BYTES = 16 << 20,
};

/* gzip ends with the size, modulo 4 GiB. In a file that is cut short, those bytes are anything. */
static bool states_too_much(struct cursor packed) {
    uint32_t stated_bytes = 0;
    if (packed.left_bytes >= sizeof stated_bytes)
        memcpy(&stated_bytes, packed.next + packed.left_bytes - sizeof stated_bytes,
               sizeof stated_bytes);
    return stated_bytes > MERGED_MAX_BODY_BYTES &&
           stated_bytes / GREATEST_RATIO <= packed.left_bytes;
}

void inflater_start(struct inflater *inflater, struct cursor packed) {
    unsigned char *buffer = resize_array(NULL, BUFFER_BYTES, 1);
    *inflater = (struct inflater){.window = {buffer, 0, packed.problem},
                                  .packed = packed,
                                  .buffer = buffer,
                                  .capacity_bytes = BUFFER_BYTES};
    if (inflateInit2(&inflater->stream, GZIP_WINDOW) != Z_OK)
        fail("out of memory");
    inflater->has_ended = !cursor_require(
        &packed, !states_too_much(packed),
        "it is cut short, or unpacks to more than the limit of " MERGED_MAX_BODY_TEXT);
}

/* Adds to the window, which starts at the buffer. Returns what is wrong with the stream, or NULL.
 */
static const char *unpack_more(struct inflater *inflater) {
    z_stream *stream = &inflater->stream;
    size_t left_bytes = inflater->packed.left_bytes - stream->total_in;
    stream->next_in = inflater->packed.next + stream->total_in;
    stream->avail_in = left_bytes < STEP_BYTES ? (uInt)left_bytes : STEP_BYTES;
    stream->next_out = inflater->buffer + inflater->window.left_bytes;
    stream->avail_out = (uInt)(inflater->capacity_bytes - inflater->window.left_bytes);
    int status = inflate(stream, Z_NO_FLUSH);
    inflater->window.left_bytes = inflater->capacity_bytes - stream->avail_out;
    inflater->has_ended = status != Z_OK || stream->total_out > MERGED_MAX_BODY_BYTES;
    if (stream->total_out > MERGED_MAX_BODY_BYTES)
        return "it unpacks to more than the limit of " MERGED_MAX_BODY_TEXT;
    if (status == Z_STREAM_END && stream->total_in < inflater->packed.left_bytes)
        return "something else follows the profile";
    if (status == Z_OK || status == Z_STREAM_END)
        return NULL;
    return status == Z_BUF_ERROR ? "it is cut short" : "it is damaged, and cannot be decompressed";
}

void inflater_fill(struct inflater *inflater, size_t wanted_bytes) {
    struct cursor *window = &inflater->window;
    if (window->left_bytes >= wanted_bytes)
        return;
    memmove(inflater->buffer, window->next, window->left_bytes);
    if (wanted_bytes > inflater->capacity_bytes)
        inflater->buffer =
            resize_array(inflater->buffer, inflater->capacity_bytes = wanted_bytes, 1);
    window->next = inflater->buffer;
    while (window->left_bytes < wanted_bytes && !inflater->has_ended && cursor_is_good(window)) {
        const char *problem = unpack_more(inflater);
        cursor_require(window, !problem, problem);
    }
}

void inflater_end(struct inflater *inflater) {
    /* The checksum comes last, so damage shows first as nonsense in what has been unpacked. */
    uLong last_bytes = inflater->stream.total_out + DIAGNOSIS_BYTES;
    while (!cursor_is_good(&inflater->window) && !inflater->has_ended &&
           inflater->stream.total_out < last_bytes) {
        inflater->window.left_bytes = 0;
        const char *problem = unpack_more(inflater);
        if (problem)
            *inflater->window.problem = problem;
    }
    inflateEnd(&inflater->stream);
    free(inflater->buffer);
}
