/* DWARF's entries, and the references between them.
 *
 * Use these in place of libdw's functions that follow references: dwarf_diename,
 * dwarf_attr_integrate, dwarf_peel_type, dwarf_aggregate_size and dwarf_decl_file. Those cannot
 * reach a package's types, stop at a type unit's stub and, in 0.188, look for DW_FORM_ref_sup4 in
 * the wrong file and abort on a split unit's files. */
#ifndef MEMPROF_TOOLS_ENTRY_H
#define MEMPROF_TOOLS_ENTRY_H

#include "symbols/dwarf_file.h"

/* A path as DWARF has it. Both parts last as long as the file, and either may be NULL. */
struct source_path {
    const char *directory; /* goes before the name */
    const char *name;
};

struct file_table {
    const char *directory;
    Dwarf_Files *files;
    unsigned version;
};

struct entry {
    Dwarf_Die die;
    struct dwarf_file *file;
    const struct file_table *table; /* of its unit, if known. A split unit has its skeleton's */
};

#define FOR_EACH_CHILD(child, parent)                                                              \
    for (struct entry child = *(parent),                                                           \
                      *more = dwarf_child(&child.die, &child.die) == 0 ? &child : NULL;            \
         more; more = dwarf_siblingof(&child.die, &child.die) == 0 ? &child : NULL)

static inline int entry_tag(struct entry *entry) {
    return dwarf_tag(&entry->die);
}

static inline bool entry_has(struct entry *entry, unsigned attribute) {
    return dwarf_hasattr(&entry->die, attribute);
}

/* The entry that an attribute refers to. A type's stub is replaced by the type. */
bool entry_follow(struct entry *entry, unsigned attribute, struct entry *target);

/* The value as it is written, for the forms that libdw would misread. UINT64_MAX if it is cut
 * short. */
uint64_t entry_raw_value(const struct entry *entry, const Dwarf_Attribute *attribute,
                         size_t size_bytes);

/* These take an attribute that the entry lacks from its abstract origin or its declaration. */
uint64_t entry_number(struct entry *entry, unsigned attribute, uint64_t otherwise);
const char *entry_string(struct entry *entry, unsigned attribute);
const char *entry_name(struct entry *entry);
struct source_path entry_file(struct entry *entry, unsigned attribute);
bool entry_type(struct entry *entry, struct entry *type);

/* Skips typedefs and qualifiers. Returns false if they lead to void. */
bool entry_peel_type(struct entry *type, struct entry *peeled);

/* 0 for a type without a size, such as one that is only declared. */
uint64_t entry_type_size(struct entry *type);

/* The type that the package's type unit with this signature defines. */
bool entry_of_packaged_type(struct package *package, uint64_t signature, struct entry *type);

/* Returns false if the unit has no line table that can be read. */
bool file_table_read(struct file_table *table, struct entry *unit);
struct source_path file_table_path(const struct file_table *table, uint64_t index);

#endif
