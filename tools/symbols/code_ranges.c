/* A split unit's addresses are in its skeleton's file. libdw joins the two only if it has opened
 * the .dwo file itself, so for split units the lists are read here. */
#include "symbols/code_ranges.h"

#include <dwarf.h>

enum { ADDRESS_BYTES = 8 };

struct reader {
    range_index *ranges;
    uint64_t code_start;
    size_t value;
    struct entry *skeleton;
    const char *problem;
};

static void add(struct reader *reader, uint64_t start, uint64_t end) {
    if (start >= reader->code_start && !reader->problem)
        ranges_add(reader->ranges, start, end, reader->value);
}

static uint64_t address_at(struct reader *reader, uint64_t index) {
    struct entry *skeleton = reader->skeleton;
    uint64_t base =
        entry_number(skeleton, DW_AT_addr_base, entry_number(skeleton, DW_AT_GNU_addr_base, 0));
    struct cursor table = dwarf_file_cursor(skeleton->file, SECTION_ADDR, base, &reader->problem);
    cursor_take(&table, index, ADDRESS_BYTES);
    return cursor_word(&table);
}

static bool is_address_index(unsigned form) {
    return form == DW_FORM_addrx || form == DW_FORM_GNU_addr_index ||
           (form >= DW_FORM_addrx1 && form <= DW_FORM_addrx4);
}

static void read_single_range(struct reader *reader, Dwarf_Attribute *low, Dwarf_Attribute *high) {
    Dwarf_Word index, end;
    if (!is_address_index(dwarf_whatform(low)) || dwarf_formudata(low, &index) != 0 ||
        dwarf_formudata(high, &end) != 0) {
        reader->problem = "unknown form";
        return;
    }
    uint64_t start = address_at(reader, index);
    add(reader, start,
        is_address_index(dwarf_whatform(high)) ? address_at(reader, end) : start + end);
}

static void read_dwarf4_list(struct reader *reader, struct cursor list, uint64_t base) {
    while (cursor_is_good(&list)) {
        uint64_t start = cursor_word(&list);
        uint64_t end = cursor_word(&list);
        if (start == 0 && end == 0)
            return;
        if (start == UINT64_MAX)
            base = end;
        else
            add(reader, base + start, base + end);
    }
}

static void read_dwarf5_list(struct reader *reader, struct cursor list, uint64_t base) {
    for (uint64_t kind; (kind = dwarf_read_number(&list, 1)) != DW_RLE_end_of_list;) {
        uint64_t first = cursor_varint(&list);
        if (kind == DW_RLE_base_addressx) {
            base = address_at(reader, first);
        } else if (kind == DW_RLE_offset_pair) {
            add(reader, base + first, base + cursor_varint(&list));
        } else if (kind == DW_RLE_startx_endx) {
            add(reader, address_at(reader, first), address_at(reader, cursor_varint(&list)));
        } else if (kind == DW_RLE_startx_length) {
            uint64_t start = address_at(reader, first);
            add(reader, start, start + cursor_varint(&list));
        } else {
            reader->problem = "the other kinds need relocations, which a split unit cannot have";
        }
    }
}

static void read_list(struct reader *reader, struct entry *entry, Dwarf_Attribute *attribute) {
    Dwarf_Half version;
    uint8_t offset_bytes;
    Dwarf_Addr base;
    Dwarf_Word offset = 0;
    dwarf_cu_info(entry->die.cu, &version, NULL, NULL, NULL, NULL, NULL, &offset_bytes);
    if (dwarf_lowpc(&reader->skeleton->die, &base) != 0)
        base = 0;
    if (dwarf_whatform(attribute) == DW_FORM_sec_offset) {
        /* dwarf_formudata would look for the list, in the wrong file. */
        offset = entry_raw_value(entry, attribute, offset_bytes);
    } else if (dwarf_whatform(attribute) == DW_FORM_rnglistx &&
               dwarf_formudata(attribute, &offset) == 0) {
        size_t header_bytes = offset_bytes == 8 ? 20 : 12;
        struct cursor offsets =
            dwarf_file_cursor(entry->file, SECTION_RNGLISTS, header_bytes, &reader->problem);
        cursor_take(&offsets, offset, offset_bytes);
        offset = header_bytes + dwarf_read_number(&offsets, offset_bytes);
    } else {
        reader->problem = "unknown form";
    }
    if (version >= 5) {
        read_dwarf5_list(reader,
                         dwarf_file_cursor(entry->file, SECTION_RNGLISTS, offset, &reader->problem),
                         base);
    } else {
        offset += entry_number(reader->skeleton, DW_AT_GNU_ranges_base, 0);
        read_dwarf4_list(
            reader,
            dwarf_file_cursor(reader->skeleton->file, SECTION_RANGES, offset, &reader->problem),
            base);
    }
}

bool code_ranges_add(range_index *ranges, struct entry *entry, struct entry *skeleton,
                     uint64_t code_start, size_t value) {
    struct reader reader = {ranges, code_start, value, skeleton, NULL};
    if (!skeleton) {
        Dwarf_Addr base, start, end;
        ptrdiff_t next = 0;
        while ((next = dwarf_ranges(&entry->die, next, &base, &start, &end)) > 0)
            add(&reader, start, end);
        return next == 0;
    }
    Dwarf_Attribute low, high, list;
    if (dwarf_attr(&entry->die, DW_AT_ranges, &list))
        read_list(&reader, entry, &list);
    else if (dwarf_attr(&entry->die, DW_AT_low_pc, &low) &&
             dwarf_attr(&entry->die, DW_AT_high_pc, &high))
        read_single_range(&reader, &low, &high);
    return !reader.problem;
}
