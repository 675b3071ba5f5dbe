/* What a label is, and the limits on them. <memprof/memprof.h> has the functions. */
#ifndef MEMPROF_LABELS_H
#define MEMPROF_LABELS_H

struct memprof_label {
    const char *key;
    const char *value;
};

/* Past any of these, a thread's labels become the one label MEMPROF_OVERFLOW_LABEL=true. */
#define MEMPROF_MAX_LABELS 8        /* at a time */
#define MEMPROF_MAX_LABEL_BYTES 128 /* of a key or a value */
#define MEMPROF_MAX_LABEL_SETS 4096 /* different combinations in a process */
#define MEMPROF_OVERFLOW_LABEL "memprof_overflow"

#endif
