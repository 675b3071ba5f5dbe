/* Finds the .eh_frame entry that describes an address. */
#ifndef MEMPROF_UNWIND_EH_FRAME_H
#define MEMPROF_UNWIND_EH_FRAME_H

#include "unwind/dwarf_reader.h"

/* One function's entry (FDE), with what it takes from its common entry (CIE). */
struct eh_frame_entry {
    uintptr_t function_start;
    struct dwarf_reader initial_instructions;
    struct dwarf_reader instructions;
    uint64_t code_factor;
    int64_t data_factor;
    uint8_t address_encoding;
    bool is_signal_frame;
};

/* `header` is the module's .eh_frame_hdr, or NULL. */
bool eh_frame_find(const uint8_t *header, uintptr_t address, struct eh_frame_entry *entry);

/* Reads an address in one of the DW_EH_PE encodings. */
uintptr_t eh_frame_read_address(struct dwarf_reader *reader, uint8_t encoding);

#endif
