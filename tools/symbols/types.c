#include "symbols/types.h"

#include "base/words.h"

#include <dwarf.h>
#include <stdlib.h>

enum { MAX_DEPTH = 24, WORD_BYTES = 8 };

struct flattener {
    struct profile *profile;
    VECTOR(struct field) fields;
};

/* Where in the outermost type a structure lies. */
struct place_in_type {
    const char *prefix;
    struct field inherited; /* its offset, flags, base class and member */
    bool has_member;
    unsigned depth;
};

static bool follow_type(Dwarf_Die *die, Dwarf_Die *type) {
    Dwarf_Attribute attribute;
    if (!dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), type))
        return false;
    dwarf_formref_die(dwarf_attr(type, DW_AT_signature, &attribute),
                      type); /* -fdebug-types-section */
    return true;
}

static uint64_t number_or(Dwarf_Die *die, unsigned name, uint64_t otherwise) {
    Dwarf_Attribute attribute;
    Dwarf_Word value;
    return dwarf_formudata(dwarf_attr(die, name, &attribute), &value) == 0 ? value : otherwise;
}

static uint32_t size_of(Dwarf_Die *type) {
    Dwarf_Word size;
    return dwarf_aggregate_size(type, &size) == 0 && size <= INT32_MAX ? (uint32_t)size : 0;
}

static bool is_structure(Dwarf_Die *type) {
    int tag = dwarf_tag(type);
    return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

#define FOR_EACH_CHILD(child, parent)                                                              \
    for (Dwarf_Die child, *more = dwarf_child(parent, &child) == 0 ? &child : NULL; more;          \
         more = dwarf_siblingof(&child, &child) == 0 ? &child : NULL)

static bool is_data(Dwarf_Die *member) {
    return (dwarf_tag(member) == DW_TAG_member || dwarf_tag(member) == DW_TAG_inheritance) &&
           !dwarf_hasattr(member, DW_AT_declaration);
}

static bool is_from_cxx_library(Dwarf_Die *type) {
    const char *file = dwarf_decl_file(type);
    return file && strstr(file, "/c++/");
}

static char *name_of(Dwarf_Die *type, unsigned depth) {
    Dwarf_Die inner;
    int tag = dwarf_tag(type);
    if (dwarf_diename(type) || depth > MAX_DEPTH || is_structure(type) ||
        tag == DW_TAG_enumeration_type)
        return format_text("%s", dwarf_diename(type) ? dwarf_diename(type) : "(anonymous)");
    if (tag == DW_TAG_subroutine_type)
        return format_text("function");
    char *name = follow_type(type, &inner) ? name_of(&inner, depth + 1) : format_text("void");
    char *whole;
    if (tag == DW_TAG_array_type && size_of(type) > 0 && size_of(&inner) > 0)
        // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): checked on the line above
        whole = format_text("%s[%u]", name, size_of(type) / size_of(&inner));
    else if (tag == DW_TAG_array_type)
        whole = format_text("%s[]", name);
    else
        whole = format_text("%s%s", name,
                            tag == DW_TAG_pointer_type     ? " *"
                            : tag == DW_TAG_reference_type ? " &"
                                                           : "");
    free(name);
    return whole;
}

static string_id add_name(struct profile *profile, char *name) {
    string_id id = profile_add_string(profile, name);
    free(name);
    return id;
}

static uint32_t alignment_of(Dwarf_Die *declared, unsigned depth) {
    Dwarf_Die type, inner;
    uint32_t alignment = (uint32_t)number_or(declared, DW_AT_alignment, 1);
    if (depth > MAX_DEPTH || dwarf_peel_type(declared, &type) != 0)
        return alignment;
    uint32_t natural = (uint32_t)number_or(&type, DW_AT_alignment, 1);
    if (is_structure(&type)) {
        FOR_EACH_CHILD(member, &type) {
            uint32_t own = is_data(&member) && follow_type(&member, &inner)
                               ? alignment_of(&inner, depth + 1)
                               : 1;
            natural = own > natural ? own : natural;
        }
    } else if (dwarf_tag(&type) == DW_TAG_array_type && !dwarf_hasattr(&type, DW_AT_GNU_vector) &&
               follow_type(&type, &inner)) {
        natural = alignment_of(&inner, depth + 1);
    } else {
        natural = size_of(&type) ? size_of(&type) & -size_of(&type) : WORD_BYTES;
    }
    return natural > alignment ? natural : alignment;
}

/* libstdc++ keeps a node's value in raw bytes, of a class whose parameter is the real type. */
static void unwrap_storage(Dwarf_Die *declared) {
    Dwarf_Die type;
    const char *name = dwarf_peel_type(declared, &type) == 0 ? dwarf_diename(&type) : NULL;
    if (!name ||
        !(starts_with(name, "__aligned_membuf<") || starts_with(name, "__aligned_buffer<")))
        return;
    FOR_EACH_CHILD(child, &type) {
        if (dwarf_tag(&child) == DW_TAG_template_type_parameter)
            follow_type(&child, declared);
    }
}

/* A string or a vector is one field; the library's pairs and node parts are looked into. */
static bool is_opened(Dwarf_Die *type) {
    if (!is_structure(type) || dwarf_hasattr(type, DW_AT_declaration))
        return false;
    const char *name = dwarf_diename(type);
    return !is_from_cxx_library(type) || !name || starts_with(name, "pair<") ||
           starts_with(name, "_Impl") || starts_with(name, "__value_type<") ||
           starts_with(name, "__hash_value_type<");
}

/* Returns false for a virtual base, whose place is known only at run time. */
static bool place_member(Dwarf_Die *member, Dwarf_Die *type, struct field *field) {
    uint64_t offset = number_or(member, DW_AT_data_member_location,
                                dwarf_hasattr(member, DW_AT_data_member_location) ? UINT64_MAX : 0);
    field->size = size_of(type);
    field->bits = (uint32_t)number_or(member, DW_AT_bit_size, 0);
    if (field->bits > 0) {
        /* Older DWARF counts from the storage unit's top bit. */
        uint64_t first_bit = number_or(member, DW_AT_data_bit_offset,
                                       8 * (offset + field->size) -
                                           number_or(member, DW_AT_bit_offset, 0) - field->bits);
        offset = first_bit / 8;
        field->bit_offset = first_bit % 8;
        field->size = (field->bit_offset + field->bits + 7) / 8;
    }
    field->offset += (uint32_t)offset;
    return offset <= INT32_MAX;
}

static void flatten(struct flattener *flattener, Dwarf_Die *structure, struct place_in_type place);

static void add_member(struct flattener *flattener, Dwarf_Die *structure, Dwarf_Die *member,
                       struct place_in_type place) {
    Dwarf_Die declared, type;
    struct field field = place.inherited;
    if (!follow_type(member, &declared))
        return;
    unwrap_storage(&declared);
    if (dwarf_peel_type(&declared, &type) != 0 || !place_member(member, &declared, &field))
        return;
    bool is_base = dwarf_tag(member) == DW_TAG_inheritance;
    bool is_in_library = is_from_cxx_library(structure);
    const char *own_name = dwarf_diename(member) ? dwarf_diename(member) : "";
    /* The library's names for a node's value mean nothing to its user. */
    bool is_silent = !*own_name || (is_in_library && own_name[0] == '_' && is_opened(&type));
    char *name = format_text("%s%s", place.prefix,
                             is_silent                        ? ""
                             : starts_with(own_name, "_vptr") ? "[vtable]"
                                                              : own_name);
    field.name = profile_add_string(flattener->profile, name);
    field.flags |= dwarf_tag(structure) == DW_TAG_union_type ? FIELD_IS_IN_UNION : 0;
    if (is_base && !is_from_cxx_library(&type))
        field.base_class = add_name(flattener->profile, name_of(&type, 0));

    /* The members that can move are those of the outermost structure that is the user's. */
    bool starts_member = !place.has_member && !(is_in_library && (is_base || is_opened(&type)));
    if (starts_member) {
        field.member = is_base     ? field.base_class
                       : is_silent ? add_name(flattener->profile, name_of(&type, 0))
                                   : field.name;
        field.member_offset = field.offset;
        field.member_size = field.size;
        field.alignment = field.bits ? 1 : alignment_of(&declared, 0);
        field.flags |= is_base || is_in_library || dwarf_hasattr(member, DW_AT_artificial)
                           ? FIELD_IS_FIXED
                           : 0;
    }
    if ((is_base && is_structure(&type)) || is_opened(&type)) {
        char *prefix = format_text("%s%s", name, is_silent ? "" : ".");
        flatten(flattener, &type,
                (struct place_in_type){prefix, field, place.has_member || starts_member,
                                       place.depth + 1});
        free(prefix);
    } else if (*own_name) {
        field.type_name = add_name(flattener->profile, name_of(&declared, 0));
        field.flags |=
            dwarf_tag(&type) == DW_TAG_array_type && field.size == 0 ? FIELD_IS_FLEXIBLE : 0;
        PUSH(flattener->fields, field);
    }
    free(name);
}

static void flatten(struct flattener *flattener, Dwarf_Die *structure, struct place_in_type place) {
    FOR_EACH_CHILD(member, structure) {
        if (is_data(&member) && place.depth < MAX_DEPTH &&
            flattener->fields.count < MAX_TYPE_FIELDS)
            add_member(flattener, structure, &member, place);
    }
}

static int compare_places(const void *first, const void *second, void *unused) {
    (void)unused;
    const struct field *a = first, *b = second;
    return COMPARE(a->member_offset, b->member_offset);
}

bool types_add(struct profile *profile, Dwarf_Die *die, uint32_t *id) {
    Dwarf_Die type;
    if (dwarf_peel_type(die, &type) != 0 || size_of(&type) == 0)
        return false;
    string_id name = add_name(profile, name_of(dwarf_diename(&type) ? &type : die, 0));
    struct flattener flattener = {profile, {0}};
    if (is_structure(&type))
        flatten(&flattener, &type, (struct place_in_type){.prefix = ""});
    else
        PUSH(flattener.fields,
             {profile_add_string(profile, "[element]"), name, .size = size_of(&type),
              .alignment = 1, .flags = FIELD_IS_FIXED, .member_size = size_of(&type)});
    sort_array(flattener.fields.items, flattener.fields.count, sizeof *flattener.fields.items,
               compare_places, NULL);
    *id = field_data_add_type(&profile->fields, name, size_of(&type), flattener.fields.items,
                              flattener.fields.count);
    free(flattener.fields.items);
    return true;
}
