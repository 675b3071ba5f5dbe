/* Names for frames, from an llvm-symbolizer that runs outside the process. */
#ifndef MEMPROF_DUMP_SYMBOLIZER_H
#define MEMPROF_DUMP_SYMBOLIZER_H

#include "base/file_text.h"

struct symbols {
    uint32_t frame_count;
    const char **answers; /* by frame id */
    struct file_text text;
};

/* A function, and a place in it. Either is NULL if it is not known. */
struct symbol {
    const char *function;
    const char *location;
};

/* Looks up every frame that is known. If that fails it says why, and no frame has symbols. */
void symbols_look_up(struct symbols *symbols);
void symbols_release(struct symbols *symbols);

/* A cursor over the functions at a frame, from the innermost inlined one outwards. */
const char *symbols_of_frame(const struct symbols *symbols, uint32_t frame_id);
bool symbols_next(const char **cursor, struct symbol *symbol);

#endif
