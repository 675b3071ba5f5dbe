/* libdw finds a unit through .debug_aranges, which clang does not write, and a scope by walking the
 * whole unit. So both are indexed here: units at once, and a unit's scopes when it is first used.
 */
#include "symbols/debug_info.h"

#include "symbols/ranges.h"

#include <dwarf.h>
#include <memprof/field_counters.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_NESTING = 512 };

/* A function, or an inlined call. */
struct scope {
    Dwarf_Die die;
    size_t caller; /* the index, plus one, of the scope that an inlined call is in; or 0 */
};

struct unit {
    Dwarf_Die die;     /* has the line table */
    Dwarf_Die content; /* has the scopes: another file's with -gsplit-dwarf */
    bool is_indexed;
    VECTOR(struct scope) scopes;
    range_index scope_ranges;
};

struct debug_info {
    Dwarf *dwarf;
    VECTOR(struct unit) units;
    range_index unit_ranges;
};

static void add_ranges_of(range_index *ranges, Dwarf_Die *die, size_t value) {
    Dwarf_Addr base, start, end;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;)
        ranges_add(ranges, start, end, value);
}

struct debug_info *debug_info_open(const struct elf_file *file) {
    Dwarf *dwarf = file ? dwarf_begin_elf(file->elf, DWARF_C_READ, NULL) : NULL;
    if (!dwarf)
        return NULL;
    struct debug_info *info = zeroed_array(1, sizeof *info);
    info->dwarf = dwarf;
    struct unit unit = {0};
    uint8_t type;
    for (Dwarf_CU *next = NULL;
         dwarf_get_units(dwarf, next, &next, NULL, &type, &unit.die, &unit.content) == 0;) {
        if (type != DW_UT_compile && type != DW_UT_skeleton)
            continue;
        if (type == DW_UT_compile || !unit.content.addr)
            unit.content = unit.die;
        add_ranges_of(&info->unit_ranges, &unit.die, info->units.count);
        PUSH(info->units, unit);
    }
    ranges_finish(&info->unit_ranges);
    return info;
}

void debug_info_close(struct debug_info *info) {
    if (!info)
        return;
    for (size_t index = 0; index < info->units.count; index++) {
        free(info->units.items[index].scopes.items);
        free(info->units.items[index].scope_ranges.items);
    }
    free(info->units.items);
    free(info->unit_ranges.items);
    dwarf_end(info->dwarf);
    free(info);
}

static void index_scopes(struct unit *unit, Dwarf_Die *parent, size_t caller, unsigned nesting) {
    Dwarf_Die die;
    if (nesting > MAX_NESTING || dwarf_child(parent, &die) != 0)
        return;
    do {
        int tag = dwarf_tag(&die);
        size_t inner_caller = caller;
        if ((tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine) &&
            (dwarf_hasattr(&die, DW_AT_low_pc) || dwarf_hasattr(&die, DW_AT_ranges))) {
            add_ranges_of(&unit->scope_ranges, &die, unit->scopes.count);
            PUSH(unit->scopes, {die, tag == DW_TAG_subprogram ? 0 : caller});
            inner_caller = unit->scopes.count;
        }
        index_scopes(unit, &die, inner_caller, nesting + 1);
    } while (dwarf_siblingof(&die, &die) == 0);
}

static uint32_t number_in(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word value;
    return dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &value) == 0
               ? (uint32_t)value
               : 0;
}

static const char *string_in(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

/* The attribute may be inherited from another unit, and then indexes that one's files. */
static struct source_path file_in(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word index;
    Dwarf_Die unit;
    Dwarf_Half version;
    Dwarf_Files *files;
    size_t count;
    if (dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &index) != 0 ||
        !dwarf_cu_die(attribute.cu, &unit, &version, NULL, NULL, NULL, NULL, NULL) ||
        (index == 0 && version < 5) || dwarf_getsrcfiles(&unit, &files, &count) != 0)
        return (struct source_path){0};
    return (struct source_path){string_in(&unit, DW_AT_comp_dir),
                                dwarf_filesrc(files, index, NULL, NULL)};
}

static struct source_frame innermost_position(struct unit *unit, uint64_t address) {
    Dwarf_Line *row = dwarf_getsrc_die(&unit->die, address);
    int line = 0, column = 0;
    if (!row || dwarf_lineno(row, &line) != 0 || dwarf_linecol(row, &column) != 0)
        return (struct source_frame){0};
    return (struct source_frame){
        .file = {string_in(&unit->die, DW_AT_comp_dir), dwarf_linesrc(row, NULL, NULL)},
        .line = (uint32_t)line,
        .column = (uint32_t)column};
}

void debug_info_find(struct debug_info *info, uint64_t address, source_frames *frames) {
    const struct range *range = ranges_find(&info->unit_ranges, address);
    if (!range)
        return;
    struct unit *unit = &info->units.items[range->value];
    if (!unit->is_indexed) {
        index_scopes(unit, &unit->content, 0, 0);
        ranges_finish(&unit->scope_ranges);
        unit->is_indexed = true;
    }

    struct source_frame frame = innermost_position(unit, address);
    range = ranges_find(&unit->scope_ranges, address);
    if (!range && frame.file.name)
        PUSH(*frames, frame);
    for (size_t position = range ? range->value + 1 : 0; position > 0;) {
        struct scope *scope = &unit->scopes.items[position - 1];
        const char *symbol = string_in(&scope->die, DW_AT_linkage_name);
        frame.symbol = symbol ? symbol : string_in(&scope->die, DW_AT_name);
        frame.scope = scope->die;
        frame.function_file = file_in(&scope->die, DW_AT_decl_file);
        frame.first_line = number_in(&scope->die, DW_AT_decl_line);
        PUSH(*frames, frame);
        frame = (struct source_frame){.file = file_in(&scope->die, DW_AT_call_file),
                                      .line = number_in(&scope->die, DW_AT_call_line),
                                      .column = number_in(&scope->die, DW_AT_call_column)};
        position = scope->caller;
    }
}

bool debug_info_find_note(struct source_frame *frame, struct type_note *note) {
    Dwarf_Attribute attribute;
    Dwarf_Die function = frame->scope, die;
    if (!function.addr)
        return false;
    dwarf_formref_die(dwarf_attr(&function, DW_AT_abstract_origin, &attribute), &function);
    char prefix[64];
    size_t length = (size_t)snprintf(prefix, sizeof prefix, MEMPROF_TYPE_NOTE_PREFIX "%u_%u_",
                                     frame->line, frame->column);
    size_t count = 0;
    for (int status = dwarf_child(&function, &die); status == 0;
         status = dwarf_siblingof(&die, &die)) {
        const char *name = dwarf_diename(&die);
        char *rest;
        if (!name || strncmp(name, prefix, length) != 0 ||
            !dwarf_formref_die(dwarf_attr(&die, DW_AT_type, &attribute), &note->type))
            continue;
        note->offset = (uint32_t)strtoul(name + length, &rest, 10);
        note->passes = !strcmp(rest, "_1");
        count++;
    }
    return count == 1; /* a macro can put calls with different types in one place */
}

static bool find_type_under(Dwarf_Die *parent, const char *name, Dwarf_Die *type,
                            unsigned nesting) {
    Dwarf_Die die;
    for (int status = dwarf_child(parent, &die); status == 0 && nesting < MAX_NESTING;
         status = dwarf_siblingof(&die, &die)) {
        int tag = dwarf_tag(&die);
        Dwarf_Word size;
        if ((tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type ||
             tag == DW_TAG_typedef || tag == DW_TAG_base_type) &&
            dwarf_diename(&die) && !strcmp(dwarf_diename(&die), name) &&
            dwarf_aggregate_size(&die, &size) == 0) {
            *type = die;
            return true;
        }
        if (find_type_under(&die, name, type, nesting + 1))
            return true;
    }
    return false;
}

bool debug_info_find_type(struct debug_info *info, const char *name, Dwarf_Die *type) {
    for (size_t index = 0; index < info->units.count; index++)
        if (find_type_under(&info->units.items[index].content, name, type, 0))
            return true;
    return false;
}
