/* An executable, library or debug file on disk. */
#ifndef MEMPROF_TOOLS_ELF_FILE_H
#define MEMPROF_TOOLS_ELF_FILE_H

#include <libelf.h>
#include <stdbool.h>
#include <stdint.h>

enum { MAX_BUILD_ID_BYTES = 32 };

struct elf_file {
    char *path;
    int fd;
    Elf *elf;
    char *build_id; /* in hexadecimal; "" if it has none */
};

/* Returns NULL, and the reason in *problem, if it is not a readable ELF file. */
struct elf_file *elf_file_open(const char *path, const char **problem);
void elf_file_close(struct elf_file *file);

/* The first section of this type and, unless that is NULL, name. */
Elf_Scn *elf_file_section(const struct elf_file *file, uint32_t type, const char *name);

enum symbol_use { SYMBOL_ABSENT, SYMBOL_NEEDED, SYMBOL_DEFINED };

/* What the dynamic symbol table says of a name. */
enum symbol_use elf_file_dynamic_symbol(const struct elf_file *file, const char *name);

/* Whether it has code from either pass, or the runtime. */
bool elf_file_is_instrumented(const struct elf_file *file);

bool elf_file_has_segment(const struct elf_file *file, uint32_t type);
bool elf_file_has_dwarf(const struct elf_file *file);

/* The address of the file's `index`th executable segment. */
bool elf_file_code_start(const struct elf_file *file, size_t index, uint64_t *address);

/* As much of it as a raw profile can hold. */
char *build_id_in_hexadecimal(const void *bytes, size_t size_bytes);

#endif
