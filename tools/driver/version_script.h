/* A program's version script must not hide the functions that we stand in for. */
#ifndef MEMPROF_DRIVER_VERSION_SCRIPT_H
#define MEMPROF_DRIVER_VERSION_SCRIPT_H

/* Returns the path of a copy that also exports the listed symbols. Where the script cannot be read,
 * it returns the given path, for the linker to report. */
const char *version_script_extend(const char *path, const char *exports_path);

#endif
