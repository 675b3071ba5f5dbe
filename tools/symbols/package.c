/* Section 7.3.5 of DWARF 5 lays out the index. GNU's version 2, for DWARF 4, differs only in the
 * numbers of some sections. */
#include "symbols/package.h"

#include <stdlib.h>

enum { MAX_COLUMNS = 16 };

struct slice {
    uint32_t offset;
    uint32_t size_bytes;
};

struct row {
    uint64_t id;
    struct slice slices[SECTION_STR_OFFSETS + 1];
    struct slice range_lists;
    struct dwarf_file *file; /* of a type unit, once it is cut out; shared with its neighbours */
    bool is_cut_out;
    bool owns_file;
};

typedef VECTOR(struct row) row_list; /* sorted by id */

struct package {
    struct dwarf_file *whole;
    row_list units, types;
    const char *type_problem;
};

static struct slice *slice_in_column(struct row *row, uint64_t column_id, uint64_t version) {
    switch (column_id) {
    case 1:
        return &row->slices[SECTION_INFO];
    case 2:
        return &row->slices[SECTION_TYPES];
    case 3:
        return &row->slices[SECTION_ABBREV];
    case 4:
        return &row->slices[SECTION_LINE];
    case 6:
        return &row->slices[SECTION_STR_OFFSETS];
    case 8:
        return version == 5 ? &row->range_lists : NULL;
    default:
        return NULL;
    }
}

static uint32_t cell(struct cursor table, uint64_t index) {
    cursor_take(&table, index, 4);
    return (uint32_t)dwarf_read_number(&table, 4);
}

static int compare_ids(const void *first, const void *second) {
    return COMPARE(((const struct row *)first)->id, ((const struct row *)second)->id);
}

static void read_index(struct cursor index, row_list *rows) {
    if (index.left_bytes == 0)
        return;
    uint64_t version = dwarf_read_number(&index, 4);
    uint64_t column_count = dwarf_read_number(&index, 4);
    uint64_t row_count = dwarf_read_number(&index, 4);
    uint64_t slot_count = dwarf_read_number(&index, 4);
    cursor_require(&index, (version == 2 || version == 5) && column_count <= MAX_COLUMNS,
                   "its index is of an unknown version");
    struct cursor ids = cursor_take(&index, slot_count, 8);
    struct cursor positions = cursor_take(&index, slot_count, 4);
    struct cursor columns = cursor_take(&index, column_count, 4);
    struct cursor offsets = cursor_take(&index, row_count, 4 * column_count);
    struct cursor sizes = cursor_take(&index, row_count, 4 * column_count);
    for (uint64_t slot = 0; slot < slot_count && cursor_is_good(&index); slot++) {
        struct row row = {.id = cursor_word(&ids)};
        uint64_t position = cell(positions, slot);
        if (position == 0)
            continue;
        for (uint64_t column = 0; column < column_count; column++) {
            struct slice *slice = slice_in_column(&row, cell(columns, column), version);
            uint64_t place = (position - 1) * column_count + column;
            if (slice)
                *slice = (struct slice){cell(offsets, place), cell(sizes, place)};
        }
        PUSH(*rows, row);
    }
    if (rows->count > 0)
        qsort(rows->items, rows->count, sizeof *rows->items, compare_ids);
}

struct package *package_open(const struct elf_file *file, const char **problem) {
    struct dwarf_file *whole = dwarf_file_open(file, DWARF_PACKAGE, problem);
    if (!whole)
        return NULL;
    struct package *package = zeroed_array(1, sizeof *package);
    package->whole = whole;
    read_index(dwarf_file_cursor(whole, SECTION_CU_INDEX, 0, problem), &package->units);
    read_index(dwarf_file_cursor(whole, SECTION_TU_INDEX, 0, problem), &package->types);
    if (!*problem && package->units.count == 0)
        *problem = "its index lists no units; GNU dwp cannot pack DWARF 5, but llvm-dwp can";
    if (!*problem)
        return package;
    package_close(package);
    return NULL;
}

void package_close(struct package *package) {
    if (!package)
        return;
    for (size_t index = 0; index < package->types.count; index++)
        if (package->types.items[index].owns_file)
            dwarf_file_close(package->types.items[index].file);
    dwarf_file_close(package->whole);
    free(package->units.items);
    free(package->types.items);
    free(package);
}

static struct row *find_row(const row_list *rows, uint64_t id) {
    return rows->count > 0 ? bsearch(&(struct row){.id = id}, rows->items, rows->count,
                                     sizeof *rows->items, compare_ids)
                           : NULL;
}

bool package_has_unit(const struct package *package, uint64_t id) {
    return find_row(&package->units, id);
}

struct cutter {
    const struct dwarf_file *whole;
    section_pieces pieces;
    const char *problem;
};

static struct cursor take_slice(struct cutter *cutter, enum dwarf_section section,
                                struct slice slice) {
    struct cursor rest = dwarf_file_cursor(cutter->whole, section, slice.offset, &cutter->problem);
    return cursor_take(&rest, slice.size_bytes, 1);
}

static void add_slice(struct cutter *cutter, enum dwarf_section section, struct slice slice) {
    struct cursor part = take_slice(cutter, section, slice);
    section_pieces_add(&cutter->pieces, section, (struct bytes){part.next, part.left_bytes});
}

/* All units share one section of strings, which is too large to copy for each. So this adds only
 * the row's strings, and returns their new offsets, for the caller to free. */
static unsigned char *add_strings(struct cutter *cutter, const struct row *row) {
    enum dwarf_section home = row->slices[SECTION_INFO].size_bytes ? SECTION_INFO : SECTION_TYPES;
    struct cursor unit = take_slice(cutter, home, row->slices[home]);
    size_t offset_bytes;
    unit = dwarf_take_table(&unit, &offset_bytes);
    struct cursor old = take_slice(cutter, SECTION_STR_OFFSETS, row->slices[SECTION_STR_OFFSETS]);
    size_t size_bytes = old.left_bytes;
    unsigned char *offsets = memcpy(resize_array(NULL, size_bytes, 1), old.next, size_bytes);
    if (dwarf_read_number(&unit, 2) >= 5 && size_bytes > 0)
        cursor_take(&old, 2, offset_bytes); /* the length, the version and padding */

    uint64_t new_offset = 0, all_bytes = cutter->whole->sections[SECTION_STR].size_bytes;
    while (old.left_bytes > 0 && cursor_is_good(&old)) {
        unsigned char *place = offsets + size_bytes - old.left_bytes;
        struct cursor text = dwarf_file_cursor(
            cutter->whole, SECTION_STR, dwarf_read_number(&old, offset_bytes), &cutter->problem);
        if (!cursor_require(
                &old, text.left_bytes > 0 && new_offset <= unpacking_limit_bytes(0) + all_bytes,
                "its strings are damaged"))
            break;
        size_t text_bytes = strlen((const char *)text.next) + 1;
        section_pieces_add(&cutter->pieces, SECTION_STR, (struct bytes){text.next, text_bytes});
        memcpy(place, &new_offset, offset_bytes);
        new_offset += text_bytes;
    }
    section_pieces_add(&cutter->pieces, SECTION_STR_OFFSETS, (struct bytes){offsets, size_bytes});
    return offsets;
}

/* Adds what the units so far have in common, which is in `row`, and makes the file. */
static struct dwarf_file *finish_cut(struct package *package, struct cutter *cutter,
                                     const struct row *row) {
    add_slice(cutter, SECTION_ABBREV, row->slices[SECTION_ABBREV]);
    add_slice(cutter, SECTION_LINE, row->slices[SECTION_LINE]);
    add_slice(cutter, SECTION_RNGLISTS, row->range_lists);
    unsigned char *offsets = add_strings(cutter, row);
    struct dwarf_file *file =
        cutter->problem ? NULL : dwarf_file_assemble(&cutter->pieces, &cutter->problem);
    if (file)
        file->package = package;
    free(offsets);
    free(cutter->pieces.items);
    return file;
}

struct dwarf_file *package_cut_unit(struct package *package, uint64_t id, const char **problem) {
    const struct row *row = find_row(&package->units, id);
    if (!row) {
        *problem = "it is from another build, or lacks a unit";
        return NULL;
    }
    struct cutter cutter = {.whole = package->whole};
    add_slice(&cutter, SECTION_INFO, row->slices[SECTION_INFO]);
    struct dwarf_file *file = finish_cut(package, &cutter, row);
    *problem = cutter.problem;
    return file;
}

size_t package_type_count(const struct package *package) {
    return package->types.count;
}

uint64_t package_type_signature(const struct package *package, size_t index) {
    return package->types.items[index].id;
}

const char *package_type_problem(const struct package *package) {
    return package->type_problem;
}

static bool are_from_one_file(const struct row *first, const struct row *second) {
    return first->slices[SECTION_ABBREV].offset == second->slices[SECTION_ABBREV].offset &&
           first->slices[SECTION_STR_OFFSETS].offset == second->slices[SECTION_STR_OFFSETS].offset;
}

/* The types from one .dwo file share its strings, so they are cut out together. */
struct dwarf_file *package_find_type(struct package *package, uint64_t signature) {
    struct row *wanted = find_row(&package->types, signature);
    if (!wanted || wanted->is_cut_out)
        return wanted ? wanted->file : NULL;
    struct cutter cutter = {.whole = package->whole};
    struct row *end = package->types.items + package->types.count;
    uint64_t room_bytes = package->whole->sections[SECTION_INFO].size_bytes +
                          package->whole->sections[SECTION_TYPES].size_bytes;
    for (struct row *row = package->types.items; row < end; row++) {
        for (enum dwarf_section home = SECTION_INFO; home <= SECTION_TYPES; home++) {
            if (!are_from_one_file(row, wanted))
                continue;
            add_slice(&cutter, home, row->slices[home]);
            if (__builtin_sub_overflow(room_bytes, row->slices[home].size_bytes, &room_bytes))
                cutter.problem = "its units overlap";
        }
    }
    /* libdw comes to DWARF 4's .debug_types only after a unit in .debug_info. */
    static const unsigned char empty_unit[] = {8, 0, 0, 0, 4, 0, 0, 0, 0, 0, 8, 0};
    if (wanted->slices[SECTION_INFO].size_bytes == 0)
        section_pieces_add(&cutter.pieces, SECTION_INFO,
                           (struct bytes){empty_unit, sizeof empty_unit});
    struct dwarf_file *file = finish_cut(package, &cutter, wanted);
    if (!file)
        package->type_problem = cutter.problem;
    wanted->owns_file = true;
    for (struct row *row = package->types.items; row < end; row++) {
        if (are_from_one_file(row, wanted)) {
            row->file = file;
            row->is_cut_out = true;
        }
    }
    return file;
}
