#include "symbols/locator.h"

#include "base/memory.h"
#include "base/text.h"

#include <elfutils/libdwelf.h>
#include <stdlib.h>

#define SYSTEM_DEBUG_DIRECTORY "/usr/lib/debug"

struct search {
    const char *build_id;
    struct module_files files;
};

static bool has_dwarf(const struct search *search) {
    return search->files.debug ||
           (search->files.binary && elf_file_has_dwarf(search->files.binary));
}

/* Takes the file if it belongs to the module and adds something; closes it otherwise. */
static void consider(struct search *search, struct elf_file *file) {
    if (file && !strcmp(file->build_id, search->build_id) && !search->files.binary)
        search->files.binary = file;
    else if (file && !strcmp(file->build_id, search->build_id) && !has_dwarf(search) &&
             elf_file_has_dwarf(file))
        search->files.debug = file;
    else
        elf_file_close(file);
}

/* Frees the path. */
static void consider_debug_path(struct search *search, char *path) {
    const char *problem;
    if (!has_dwarf(search))
        consider(search, elf_file_open(path, &problem));
    free(path);
}

static void consider_recorded_path(struct search *search, const char *path) {
    const char *problem;
    struct elf_file *file = elf_file_open(path, &problem);
    if (!file)
        search->files.problem = format_text("is missing or unreadable (%s)", problem);
    else if (strcmp(file->build_id, search->build_id) != 0)
        search->files.problem = format_text(
            "has been rebuilt since it was profiled (its build id is not %.16s)", search->build_id);
    consider(search, file);
}

/* The places where GDB looks, and the top of the directory. */
static void look_in(struct search *search, const char *directory, const char *home,
                    const char *link) {
    const char *id = search->build_id;
    consider_debug_path(search, format_text("%s/.build-id/%.2s/%s.debug", directory, id, id + 2));
    consider_debug_path(search, format_text("%s/%s%s", directory, home, link));
    consider_debug_path(search, format_text("%s/%s", directory, link));
}

static void find_debug_file(struct search *search, const struct search_paths *paths,
                            const char *path) {
    const struct elf_file *binary = search->files.binary;
    path = binary ? binary->path : path;
    GElf_Word checksum;
    const char *named = binary ? dwelf_elf_gnu_debuglink(binary->elf, &checksum) : NULL;
    char *link = named ? format_text("%s", named) : format_text("%s.debug", base_name(path));
    char *home = format_text("%.*s", (int)(base_name(path) - path), path);
    consider_debug_path(search, format_text("%s%s", home, link));
    consider_debug_path(search, format_text("%s.debug/%s", home, link));
    for (size_t index = 0; index < paths->debug_directories.count; index++)
        look_in(search, paths->debug_directories.items[index], home, link);
    look_in(search, SYSTEM_DEBUG_DIRECTORY, home, link);
    free(home);
    free(link);
}

struct module_files locate_module(const struct search_paths *paths, const char *path,
                                  const char *build_id) {
    struct search search = {.build_id = build_id};
    for (size_t index = 0; index < paths->binaries.count; index++) {
        /* Without a build id there is only the user's word, given by naming the file. */
        const char *given = paths->binaries.items[index];
        const char *problem;
        if (*build_id || !strcmp(base_name(given), base_name(path)))
            consider(&search, elf_file_open(given, &problem));
    }
    if (strlen(build_id) < 2) {
        search.files.problem = format_text("has no build id to check it by");
        return search.files;
    }
    if (*path && !has_dwarf(&search))
        consider_recorded_path(&search, path);
    if (*path &&
        !search.files.binary) /* where qemu -L finds the libraries of Debian's cross toolchain */
        consider_debug_path(&search, format_text("/usr/aarch64-linux-gnu%s", path));
    if (!has_dwarf(&search))
        find_debug_file(&search, paths, path);
    return search.files;
}

void module_files_close(struct module_files *files) {
    elf_file_close(files->binary);
    elf_file_close(files->debug);
    free(files->problem);
}
