/* A .dwp file. Its units are cut out on demand, each as the .dwo file that it came from. */
#ifndef MEMPROF_TOOLS_PACKAGE_H
#define MEMPROF_TOOLS_PACKAGE_H

#include "symbols/dwarf_file.h"

struct package;

/* Returns NULL, and the reason in *problem, on failure. The ELF file must stay open. */
struct package *package_open(const struct elf_file *file, const char **problem);
void package_close(struct package *package);

bool package_has_unit(const struct package *package, uint64_t id);

/* A new file with the compile unit that has this id. Returns NULL and the reason on failure. */
struct dwarf_file *package_cut_unit(struct package *package, uint64_t id, const char **problem);

size_t package_type_count(const struct package *package);
uint64_t package_type_signature(const struct package *package, size_t index);

/* The file that has this type unit, or NULL. It belongs to the package. */
struct dwarf_file *package_find_type(struct package *package, uint64_t signature);

/* Why a type unit could not be cut out, or NULL if all could so far. */
const char *package_type_problem(const struct package *package);

#endif
