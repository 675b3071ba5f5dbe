/* Writes one stack as text: a numbered line per function, then an empty line. */
#ifndef MEMPROF_DUMP_STACK_TEXT_H
#define MEMPROF_DUMP_STACK_TEXT_H

#include "base/output.h"
#include "context/contexts.h"
#include "dump/address_layout.h"
#include "dump/symbolizer.h"

void stack_text_write(struct output *output, const struct context *context,
                      const struct address_layout *layout, const struct symbols *symbols);

#endif
