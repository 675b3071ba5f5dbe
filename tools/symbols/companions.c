#include "symbols/companions.h"

#include "base/text.h"
#include "symbols/package.h"

#include <dwarf.h>
#include <stdlib.h>
#include <unistd.h>

typedef VECTOR(char *) path_list;

static void free_paths(path_list *paths) {
    for (size_t index = 0; index < paths->count; index++)
        free(paths->items[index]);
    free((void *)paths->items);
}

static void add_path(path_list *paths, const char *directory, const char *name) {
    PUSH(*paths, name[0] == '/' ? format_text("%s", name) : format_text("%s/%s", directory, name));
}

/* Without a slash at the end. A debug file is often reached by a link, which is followed. */
static char *directory_of(const struct elf_file *file) {
    char *path = realpath(file->path, NULL);
    if (!path)
        return format_text(".");
    *strrchr(path, '/') = '\0';
    return path;
}

/* The problem to report is that of the first file that exists. */
static void note_problem(char **problem, const char *path, const char *cause) {
    if (!*problem && access(path, F_OK) == 0)
        *problem = format_text("%s: %s", path, cause);
}

static char *problem_or_missing(char *problem, const char *path) {
    return problem ? problem : format_text("%s: it is missing", path);
}

/* dwz's shared file */

struct supplement_link {
    const char *name;
    char *id; /* in hexadecimal */
};

/* .gnu_debugaltlink is a name and a build id. DWARF 5's .debug_sup is a version, a flag, a name and
 * a checksum with its length; in the shared file itself it has the flag set, and no name. */
static bool read_link(const struct elf_file *elf, const struct dwarf_file *file,
                      struct supplement_link *link) {
    bool is_standard = file->sections[SECTION_SUP].size_bytes > 0;
    struct bytes bytes =
        is_standard ? file->sections[SECTION_SUP]
                    : elf_section_bytes(elf_file_section(elf, SHT_PROGBITS, ".gnu_debugaltlink"));
    if (!bytes.start)
        return false;
    const char *problem = NULL;
    struct cursor cursor = {bytes.start, bytes.size_bytes, &problem};
    cursor_take(&cursor, is_standard ? 3 : 0, 1);
    const char *name = (const char *)cursor.next;
    cursor_take(&cursor, strnlen(name, cursor.left_bytes) + 1, 1);
    struct cursor id =
        cursor_take(&cursor, is_standard ? cursor_varint(&cursor) : cursor.left_bytes, 1);
    *link = (struct supplement_link){problem ? "" : name,
                                     build_id_in_hexadecimal(id.next, id.left_bytes)};
    return true;
}

static struct dwarf_file *open_supplement(const struct elf_file *elf, const char *id,
                                          const char **cause) {
    struct dwarf_file *file = dwarf_file_open(elf, DWARF_WHOLE, cause);
    if (!file)
        return NULL;
    struct supplement_link own = {0};
    bool is_same = !strcmp(read_link(elf, file, &own) && !*own.name ? own.id : elf->build_id, id);
    free(own.id);
    if (is_same && *id)
        return file;
    *cause = "it is from another build";
    dwarf_file_close(file);
    return NULL;
}

/* A package unpacked elsewhere keeps its layout, so the part of the name below /usr/lib/debug is
 * tried in each debug directory. */
static void add_supplement_paths(path_list *paths, const char *directory,
                                 struct supplement_link link) {
    const char *inner = strstr(link.name, ".dwz/");
    if (strlen(link.id) > 2)
        PUSH(*paths, format_text("%s/.build-id/%.2s/%s.debug", directory, link.id, link.id + 2));
    PUSH(*paths, format_text("%s/%s", directory, inner ? inner : link.name));
    add_path(paths, directory, base_name(link.name));
}

char *companions_attach_supplement(struct companions *companions, struct dwarf_file *file) {
    const struct elf_file *owner = module_files_with_dwarf(companions->module);
    struct supplement_link link;
    if (!read_link(owner, file, &link))
        return NULL;
    path_list paths = {0};
    char *home = directory_of(owner), *problem = NULL;
    add_path(&paths, home, link.name);
    add_supplement_paths(&paths, home, link);
    for (size_t index = 0; index < companions->paths->debug_directories.count; index++)
        add_supplement_paths(&paths, companions->paths->debug_directories.items[index], link);
    add_supplement_paths(&paths, SYSTEM_DEBUG_DIRECTORY, link);

    for (size_t index = 0; index < paths.count && !file->supplement; index++) {
        const char *cause;
        struct elf_file *found = elf_file_open(paths.items[index], &cause);
        file->supplement = found ? open_supplement(found, link.id, &cause) : NULL;
        if (file->supplement) {
            companions->supplement_elf = found;
            companions->supplement = file->supplement;
            dwarf_setalt(file->dwarf, file->supplement->dwarf);
        } else {
            note_problem(&problem, paths.items[index], cause);
            elf_file_close(found);
        }
    }
    problem = problem_or_missing(problem, paths.items[0]);
    if (file->supplement) {
        free(problem);
        problem = NULL;
    }
    free_paths(&paths);
    free(home);
    free(link.id);
    return problem;
}

/* Split units */

static const char *split_name(struct entry *unit) {
    return entry_string(unit,
                        entry_has(unit, DW_AT_dwo_name) ? DW_AT_dwo_name : DW_AT_GNU_dwo_name);
}

bool is_skeleton(struct entry *unit) {
    return entry_has(unit, DW_AT_dwo_name) || entry_has(unit, DW_AT_GNU_dwo_name);
}

static uint64_t id_of(struct entry *unit) {
    uint64_t id = 0;
    dwarf_cu_info(unit->die.cu, NULL, NULL, NULL, NULL, &id, NULL, NULL);
    return id;
}

/* Takes the file, which may be NULL, if it has the unit; closes it otherwise. */
static bool take_unit(struct dwarf_file *file, uint64_t id, struct entry *unit,
                      const char **cause) {
    if (!file)
        return false;
    struct entry found = {.file = file};
    for (Dwarf_CU *next = NULL;
         dwarf_get_units(file->dwarf, next, &next, NULL, NULL, &found.die, NULL) == 0;) {
        if (found.die.addr && entry_tag(&found) == DW_TAG_compile_unit && id_of(&found) == id) {
            *unit = found;
            return true;
        }
    }
    *cause = "it is from another build";
    dwarf_file_close(file);
    return false;
}

static void add_package_paths(path_list *paths, const struct companions *companions,
                              const char *path) {
    size_t length = strlen(path);
    if (length > strlen(".debug") && !strcmp(path + length - strlen(".debug"), ".debug"))
        PUSH(*paths, format_text("%.*s.dwp", (int)(length - strlen(".debug")), path));
    PUSH(*paths, format_text("%s.dwp", path));
    const struct words *directories = &companions->paths->debug_directories;
    for (size_t index = 0; index <= directories->count; index++) {
        const char *top =
            index < directories->count ? directories->items[index] : SYSTEM_DEBUG_DIRECTORY;
        PUSH(*paths, format_text("%s/%s.dwp", top, path));
        PUSH(*paths, format_text("%s/%s.dwp", top, base_name(path)));
    }
}

/* A package has no id of its own. The module's is the first that has the first unit asked for. */
static void seek_package(struct companions *companions, uint64_t id) {
    const struct module_files *module = companions->module;
    path_list paths = {0};
    add_package_paths(&paths, companions, module->binary->path);
    if (module->debug)
        add_package_paths(&paths, companions, module->debug->path);
    if (*module->recorded_path)
        add_package_paths(&paths, companions, module->recorded_path);
    bool has_unit = false;
    for (size_t index = 0; index < paths.count && !has_unit; index++) {
        const char *cause;
        struct elf_file *file = elf_file_open(paths.items[index], &cause);
        struct package *package = file ? package_open(file, &cause) : NULL;
        has_unit = package && package_has_unit(package, id);
        if (!package)
            note_problem(&companions->package_problem, paths.items[index], cause);
        /* One that lacks this unit may have the others, so it is kept until a better one shows. */
        bool is_kept = package && (has_unit || !companions->package);
        package_close(is_kept ? companions->package : package);
        elf_file_close(is_kept ? companions->package_elf : file);
        if (is_kept) {
            companions->package = package;
            companions->package_elf = file;
        }
    }
    free_paths(&paths);
}

static bool open_from_package(struct companions *companions, uint64_t id, struct entry *unit,
                              char **problem) {
    if (!companions->has_sought_package)
        seek_package(companions, id);
    companions->has_sought_package = true;
    if (!companions->package) {
        if (companions->package_problem)
            *problem = format_text("%s", companions->package_problem);
        return false;
    }
    const char *cause;
    if (take_unit(package_cut_unit(companions->package, id, &cause), id, unit, &cause))
        return true;
    note_problem(problem, companions->package_elf->path, cause);
    return false;
}

static void add_split_paths_under(path_list *paths, const char *top, const char *whole,
                                  const char *name) {
    PUSH(*paths, format_text("%s/%s", top, whole));
    PUSH(*paths, format_text("%s/%s", top, name));
    PUSH(*paths, format_text("%s/%s", top, base_name(name)));
}

/* The compiler's directory may be relative, or have moved. It is usually at or above the binary. */
static path_list split_paths(const struct companions *companions, struct entry *skeleton) {
    const char *name = split_name(skeleton) ? split_name(skeleton) : "";
    const char *directory = entry_string(skeleton, DW_AT_comp_dir);
    path_list paths = {0};
    add_path(&paths, directory ? directory : ".", name);
    const char *whole = paths.items[0];
    for (size_t index = 0; index < companions->paths->debug_directories.count; index++)
        add_split_paths_under(&paths, companions->paths->debug_directories.items[index], whole,
                              name);
    const struct elf_file *files[] = {companions->module->binary, companions->module->debug};
    for (size_t index = 0; index < COUNT_OF(files) && files[index]; index++) {
        char *home = directory_of(files[index]);
        for (char *end = home + strlen(home); end; end = strrchr(home, '/')) {
            *end = '\0';
            add_split_paths_under(&paths, home, whole, name);
        }
        free(home);
    }
    return paths;
}

char *companions_open_split_unit(struct companions *companions, struct entry *skeleton,
                                 struct entry *unit, char **newer_path) {
    uint64_t id = id_of(skeleton);
    char *problem = NULL;
    if (open_from_package(companions, id, unit, &problem))
        return NULL;
    path_list paths = split_paths(companions, skeleton);
    bool is_found = false;
    for (size_t index = 0; index < paths.count && !is_found; index++) {
        const char *cause;
        struct elf_file *file = elf_file_open(paths.items[index], &cause);
        is_found = file && take_unit(dwarf_file_open(file, DWARF_SPLIT, &cause), id, unit, &cause);
        if (!is_found)
            note_problem(&problem, paths.items[index], cause);
        else if (file->modified_s > companions->module->binary->modified_s)
            *newer_path = format_text("%s", file->path);
        elf_file_close(file);
    }
    problem = problem_or_missing(problem, paths.items[0]);
    free_paths(&paths);
    if (!is_found)
        return problem;
    free(problem);
    return NULL;
}

void companions_close(struct companions *companions) {
    dwarf_file_close(companions->supplement);
    elf_file_close(companions->supplement_elf);
    package_close(companions->package);
    elf_file_close(companions->package_elf);
    free(companions->package_problem);
}
