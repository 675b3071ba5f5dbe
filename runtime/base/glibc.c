#include "base/glibc.h"

#include "base/dynamic_section.h"

#include <sys/auxv.h>

struct glibc_functions glibc;

void *glibc_find(const char *name) {
    const struct dynamic_section *section = dynamic_section_of_glibc();
    const ElfW(Sym) *symbol = dynamic_section_find(section, name);
    void *address = (void *)(section->bias + symbol->st_value);
    if (ELF64_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC)
        return ((void *(*)(unsigned long, void *))address)(getauxval(AT_HWCAP), NULL);
    return address;
}

void glibc_resolve(void) {
#define GLIBC_RESOLVE(name) glibc.name = (__typeof__(glibc.name))glibc_find(#name);
    GLIBC_FUNCTIONS(GLIBC_RESOLVE)
}

bool glibc_is_2_38_or_later(void) {
    return dynamic_section_find(dynamic_section_of_glibc(), "__isoc23_strtol");
}
