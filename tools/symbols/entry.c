#include "symbols/entry.h"

#include "base/words.h"
#include "symbols/package.h"

#include <dwarf.h>

enum { MAX_CHAIN = 64 }; /* of references, which a damaged file can make circular */

uint64_t entry_raw_value(const struct entry *entry, const Dwarf_Attribute *attribute,
                         size_t size_bytes) {
    /* dwarf_attr does not check that the value ends within the section. */
    const char *problem = NULL;
    for (enum dwarf_section home = SECTION_INFO; home <= SECTION_TYPES; home++) {
        struct bytes section = entry->file->sections[home];
        uintptr_t offset = (uintptr_t)attribute->valp - (uintptr_t)section.start;
        if (offset < section.size_bytes) {
            struct cursor cursor = dwarf_file_cursor(entry->file, home, offset, &problem);
            uint64_t value = dwarf_read_number(&cursor, size_bytes);
            return problem ? UINT64_MAX : value;
        }
    }
    return UINT64_MAX;
}

static bool find_type_unit(struct dwarf_file *file, uint64_t signature, struct entry *type) {
    uint64_t id;
    *type = (struct entry){.file = file};
    for (Dwarf_CU *unit = NULL;
         dwarf_get_units(file->dwarf, unit, &unit, NULL, NULL, NULL, NULL) == 0;)
        if (dwarf_cu_info(unit, NULL, NULL, NULL, NULL, &id, NULL, NULL) == 0 && id == signature)
            return dwarf_cu_info(unit, NULL, NULL, NULL, &type->die, NULL, NULL, NULL) == 0 &&
                   type->die.addr;
    return false;
}

bool entry_of_packaged_type(struct package *package, uint64_t signature, struct entry *type) {
    struct dwarf_file *file = package_find_type(package, signature);
    return file && find_type_unit(file, signature, type);
}

static bool follow_once(struct entry *entry, unsigned name, struct entry *target) {
    Dwarf_Attribute attribute;
    if (!dwarf_attr(&entry->die, name, &attribute))
        return false;
    struct entry found = {.file = entry->file};
    unsigned form = dwarf_whatform(&attribute);
    bool is_found;
    if (form == DW_FORM_ref_sig8 && entry->file->package) {
        is_found = entry_of_packaged_type(entry->file->package,
                                          entry_raw_value(entry, &attribute, 8), &found);
    } else if (form == DW_FORM_ref_sup4 || form == DW_FORM_ref_sup8) {
        found.file = entry->file->supplement;
        uint64_t offset = entry_raw_value(entry, &attribute, form == DW_FORM_ref_sup4 ? 4 : 8);
        is_found = found.file && dwarf_offdie(found.file->dwarf, offset, &found.die);
    } else {
        found.file = form == DW_FORM_GNU_ref_alt ? entry->file->supplement : entry->file;
        is_found = found.file && dwarf_formref_die(&attribute, &found.die);
    }
    if (!is_found)
        return false;
    found.table = found.die.cu == entry->die.cu ? entry->table : NULL;
    *target = found;
    return true;
}

bool entry_follow(struct entry *entry, unsigned attribute, struct entry *target) {
    if (!follow_once(entry, attribute, target))
        return false;
    follow_once(target, DW_AT_signature, target);
    return true;
}

static bool find_holder(struct entry *entry, unsigned attribute, struct entry *holder) {
    *holder = *entry;
    for (unsigned step = 0; step < MAX_CHAIN; step++) {
        if (entry_has(holder, attribute))
            return true;
        if (!follow_once(holder, DW_AT_abstract_origin, holder) &&
            !follow_once(holder, DW_AT_specification, holder))
            break;
    }
    return false;
}

uint64_t entry_number(struct entry *entry, unsigned name, uint64_t otherwise) {
    struct entry holder;
    Dwarf_Attribute attribute;
    Dwarf_Word value;
    return find_holder(entry, name, &holder) &&
                   dwarf_formudata(dwarf_attr(&holder.die, name, &attribute), &value) == 0
               ? value
               : otherwise;
}

const char *entry_string(struct entry *entry, unsigned name) {
    struct entry holder;
    Dwarf_Attribute attribute;
    return find_holder(entry, name, &holder)
               ? dwarf_formstring(dwarf_attr(&holder.die, name, &attribute))
               : NULL;
}

const char *entry_name(struct entry *entry) {
    return entry_string(entry, DW_AT_name);
}

bool entry_type(struct entry *entry, struct entry *type) {
    struct entry holder;
    return find_holder(entry, DW_AT_type, &holder) && entry_follow(&holder, DW_AT_type, type);
}

bool file_table_read(struct file_table *table, struct entry *unit) {
    Dwarf_Half version;
    uint8_t type;
    if (!entry_has(unit, DW_AT_stmt_list) ||
        dwarf_cu_info(unit->die.cu, &version, &type, NULL, NULL, NULL, NULL, NULL) != 0)
        return false;
    *table = (struct file_table){entry_string(unit, DW_AT_comp_dir), NULL, version};
    if (type != DW_UT_split_compile)
        return dwarf_getsrcfiles(&unit->die, &table->files, NULL) == 0;

    /* libdw takes a DWARF 4 skeleton with children for a split unit, and would give it the files
     * of the first unit. */
    Dwarf_Off next;
    Dwarf_CU *hint = NULL;
    return dwarf_next_lines(unit->file->dwarf, entry_number(unit, DW_AT_stmt_list, UINT64_MAX),
                            &next, &hint, &table->files, NULL, NULL, NULL) == 0;
}

struct source_path file_table_path(const struct file_table *table, uint64_t index) {
    if (index == 0 && table->version < 5)
        return (struct source_path){0};
    const char *name = dwarf_filesrc(table->files, index, NULL, NULL);
    const char *directory = table->directory;
    /* libdw puts the compiler's directory only before the files that are directly in it. */
    bool is_whole = !name || name[0] == '/' || !directory || IS_ONE_OF(directory, "", ".") ||
                    (starts_with(name, directory) && name[strlen(directory)] == '/');
    return (struct source_path){is_whole ? NULL : directory, name};
}

/* The attribute may be inherited from another unit, and then indexes that one's files. */
struct source_path entry_file(struct entry *entry, unsigned attribute) {
    struct entry holder, unit;
    struct file_table table;
    if (!find_holder(entry, attribute, &holder))
        return (struct source_path){0};
    unit = holder;
    if (!holder.table &&
        !(dwarf_diecu(&holder.die, &unit.die, NULL, NULL) && file_table_read(&table, &unit)))
        return (struct source_path){0};
    return file_table_path(holder.table ? holder.table : &table,
                           entry_number(&holder, attribute, UINT64_MAX));
}

bool entry_peel_type(struct entry *type, struct entry *peeled) {
    *peeled = *type;
    for (unsigned step = 0; step < MAX_CHAIN; step++) {
        int tag = entry_tag(peeled);
        if (tag != DW_TAG_typedef && tag != DW_TAG_const_type && tag != DW_TAG_volatile_type &&
            tag != DW_TAG_restrict_type && tag != DW_TAG_atomic_type &&
            tag != DW_TAG_template_alias)
            return tag != DW_TAG_invalid;
        if (!entry_type(peeled, peeled))
            break;
    }
    return false;
}

/* Over all dimensions; 0 if one has no constant length. */
static uint64_t element_count(struct entry *array) {
    uint64_t count = 1;
    bool has_dimension = false;
    FOR_EACH_CHILD(range, array) {
        if (entry_tag(&range) != DW_TAG_subrange_type)
            continue;
        uint64_t last = entry_number(&range, DW_AT_upper_bound, UINT64_MAX);
        uint64_t length = last + 1 - entry_number(&range, DW_AT_lower_bound, 0);
        if (__builtin_mul_overflow(count, entry_number(&range, DW_AT_count, length), &count))
            return 0;
        has_dimension = true;
    }
    return has_dimension ? count : 0;
}

/* The size of the types that may leave it unsaid. */
static uint64_t pointer_size(struct entry *type) {
    Dwarf_Die unit;
    uint8_t address_bytes;
    struct entry target;
    if (!dwarf_diecu(&type->die, &unit, &address_bytes, NULL))
        return 0;
    switch (entry_tag(type)) {
    case DW_TAG_pointer_type:
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type:
        return address_bytes;
    case DW_TAG_ptr_to_member_type: /* to a method: its address, and an adjustment of `this` */
        return entry_type(type, &target) && entry_peel_type(&target, &target) &&
                       entry_tag(&target) == DW_TAG_subroutine_type
                   ? 2 * (uint64_t)address_bytes
                   : address_bytes;
    default:
        return 0;
    }
}

uint64_t entry_type_size(struct entry *declared) {
    struct entry type = *declared;
    uint64_t count = 1;
    for (unsigned step = 0; step < MAX_CHAIN && entry_peel_type(&type, &type); step++) {
        uint64_t size_bytes = entry_number(&type, DW_AT_byte_size, pointer_size(&type));
        if (size_bytes > 0 || entry_tag(&type) != DW_TAG_array_type)
            return __builtin_mul_overflow(count, size_bytes, &size_bytes) ? 0 : size_bytes;
        if (__builtin_mul_overflow(count, element_count(&type), &count) ||
            !entry_type(&type, &type))
            break;
    }
    return 0;
}
