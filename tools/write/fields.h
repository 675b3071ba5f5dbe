/* Field counts, for a terminal and as JSON. */
#ifndef MEMPROF_TOOLS_WRITE_FIELDS_H
#define MEMPROF_TOOLS_WRITE_FIELDS_H

#include "analysis/field_use.h"
#include "write/rows.h"

void fields_text_write(FILE *stream, const struct profile *profile, const type_uses *uses,
                       struct text_layout layout);

/* The member "types". */
void fields_json_write(FILE *stream, const struct profile *profile, const type_uses *uses,
                       size_t top);

#endif
