/* Finds the other files that a module's DWARF refers to: dwz's shared file, a .dwp package and .dwo
 * files. Each is checked against the id in the reference. */
#ifndef MEMPROF_TOOLS_COMPANIONS_H
#define MEMPROF_TOOLS_COMPANIONS_H

#include "symbols/entry.h"
#include "symbols/locator.h"

struct companions {
    const struct search_paths *paths;
    const struct module_files *module;
    struct elf_file *supplement_elf, *package_elf;
    struct dwarf_file *supplement;
    struct package *package;
    bool has_sought_package;
    char *package_problem;
};

/* In both of these, a problem is "FILE: CAUSE", for the caller to free. */

/* Gives the file its supplement, if it names one. Returns a problem, or NULL. */
char *companions_attach_supplement(struct companions *companions, struct dwarf_file *file);

/* Finds the skeleton's other half, whose file the caller closes. Returns a problem, or NULL. If the
 * half is in a .dwo file that is newer than the module, *newer_path is a copy of its path. */
char *companions_open_split_unit(struct companions *companions, struct entry *skeleton,
                                 struct entry *unit, char **newer_path);

void companions_close(struct companions *companions);

bool is_skeleton(struct entry *unit);

#endif
