/* The formats are those of the Linux Standard Base, "Exception Frames". */
#include "unwind/eh_frame.h"

#include "base/system.h"

#include <arch.h>

enum {
    ENCODING_SIZE = 0x07, /* 0: a word, 1: LEB128, 2 to 4: two, four and eight bytes */
    ENCODING_SIGNED = 0x08,
    ENCODING_BASE = 0x70,
    BASE_PC = 0x10,
    ENCODING_OMITTED = 0xff,
    ENCODING_OF_SEARCH_TABLE = 0x3b, /* four signed bytes from the header's start */
};

uintptr_t eh_frame_read_address(struct dwarf_reader *reader, uint8_t encoding) {
    uintptr_t base = (encoding & ENCODING_BASE) == BASE_PC ? (uintptr_t)reader->next : 0;
    unsigned size = encoding & ENCODING_SIZE;
    if (size > 4 || (encoding & ENCODING_BASE) > BASE_PC) {
        reader->has_failed = true;
        return 0;
    }
    bool is_signed = encoding & ENCODING_SIGNED;
    if (size == 1)
        return base + (is_signed ? (uint64_t)dwarf_sleb(reader) : dwarf_uleb(reader));
    unsigned size_bytes = size == 0 ? sizeof(uintptr_t) : 1u << (size - 1);
    return base + (is_signed ? (uint64_t)dwarf_signed(reader, size_bytes)
                             : dwarf_unsigned(reader, size_bytes));
}

/* The last entry that starts at or before the address, or NULL. `reader` is at the table's length.
 */
static const uint8_t *search_table(const uint8_t *header, struct dwarf_reader reader,
                                   uintptr_t address) {
    size_t high = eh_frame_read_address(&reader, header[2]);
    const struct {
        int32_t function;
        int32_t entry;
    } *table = (const void *)reader.next;

    size_t low = 0;
    while (low < high && !reader.has_failed) {
        size_t middle = low + (high - low) / 2;
        if ((uintptr_t)(header + table[middle].function) <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? header + table[low - 1].entry : NULL;
}

/* A reader for the body of a CIE or an FDE. */
static struct dwarf_reader open_record(const uint8_t *start) {
    struct dwarf_reader reader = {start, start + 4, false};
    uint64_t size_bytes = dwarf_unsigned(&reader, 4);
    if (size_bytes == UINT32_MAX)
        reader.has_failed = true; /* the 64-bit form, which no linker indexes */
    else
        reader.end += size_bytes;
    return reader;
}

static void read_augmentation(struct dwarf_reader *reader, const uint8_t *letters,
                              struct eh_frame_entry *entry) {
    uint64_t size_bytes = dwarf_uleb(reader);
    struct dwarf_reader data = {.next = dwarf_skip(reader, size_bytes)};
    data.end = reader->next;
    for (; *letters; letters++) {
        if (*letters == 'R')
            entry->address_encoding = (uint8_t)dwarf_unsigned(&data, 1);
        else if (*letters == 'P')
            eh_frame_read_address(&data,
                                  dwarf_unsigned(&data, 1) & (ENCODING_SIZE | ENCODING_SIGNED));
        else if (*letters == 'L')
            dwarf_skip(&data, 1);
        else if (*letters == 'S')
            entry->is_signal_frame = true;
    }
    reader->has_failed |= data.has_failed;
}

/* Returns whether the FDEs that use this CIE have augmentation data. */
static bool read_common_entry(const uint8_t *start, struct eh_frame_entry *entry) {
    struct dwarf_reader *reader = &entry->initial_instructions;
    *reader = open_record(start);
    dwarf_skip(reader, 4);
    uint64_t version = dwarf_unsigned(reader, 1);
    const uint8_t *letters = reader->next;
    while (dwarf_unsigned(reader, 1)) {
    }
    entry->code_factor = dwarf_uleb(reader);
    entry->data_factor = dwarf_sleb(reader);
    uint64_t return_column = version == 1 ? dwarf_unsigned(reader, 1) : dwarf_uleb(reader);
    if (reader->has_failed || version > 3 || return_column != ARCH_RETURN_ADDRESS ||
        (*letters && *letters != 'z')) {
        reader->has_failed = true;
        return false;
    }
    if (*letters)
        read_augmentation(reader, letters + 1, entry);
    return *letters;
}

/* Returns whether the record is an FDE that describes the address. */
static bool read_entry(const uint8_t *start, const uint8_t *section, uintptr_t address,
                       struct eh_frame_entry *entry) {
    *entry = (struct eh_frame_entry){.instructions = open_record(start)};
    struct dwarf_reader *reader = &entry->instructions;
    const uint8_t *link = reader->next;
    uint64_t distance = dwarf_unsigned(reader, 4);
    if (distance == 0 || distance > (uintptr_t)link - (uintptr_t)section)
        return false;
    bool has_augmentation = read_common_entry(link - distance, entry);

    entry->function_start = eh_frame_read_address(reader, entry->address_encoding);
    uintptr_t size_bytes = eh_frame_read_address(reader, entry->address_encoding & ENCODING_SIZE);
    if (has_augmentation)
        dwarf_skip(reader, dwarf_uleb(reader));
    return !reader->has_failed && !entry->initial_instructions.has_failed &&
           address - entry->function_start < size_bytes;
}

/* Whether the section reaches that far. One that was linked without crtend.o has no end mark. */
static bool is_mapped(const uint8_t *known, const uint8_t *next) {
    return ((uintptr_t)known ^ (uintptr_t)next) < 4 * KIB || system_is_readable((uintptr_t)next);
}

/* A linker leaves the table out if it meets an instruction that it does not know. */
static bool search_section(const uint8_t *section, uintptr_t address,
                           struct eh_frame_entry *entry) {
    for (const uint8_t *start = section;;) {
        struct dwarf_reader record = open_record(start);
        if (!dwarf_has_more(&record) || !is_mapped(start, record.end + 3))
            return false;
        if (read_entry(start, section, address, entry))
            return true;
        start = record.end;
    }
}

bool eh_frame_find(const uint8_t *header, uintptr_t address, struct eh_frame_entry *entry) {
    if (!header || header[0] != 1)
        return false;
    struct dwarf_reader reader = {header + 4, header + 4 + 2 * sizeof(uint64_t), false};
    const uint8_t *section = (const uint8_t *)eh_frame_read_address(&reader, header[1]);
    if (!section)
        return false;
    if (header[2] == ENCODING_OMITTED || header[3] != ENCODING_OF_SEARCH_TABLE)
        return search_section(section, address, entry);
    /* A tool that rewrites a binary may index entries in a second section, anywhere. */
    const uint8_t *start = search_table(header, reader, address);
    return start && read_entry(start, NULL, address, entry);
}
