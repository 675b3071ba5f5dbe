#include "libc_calls/rebinding.h"

#include "base/libc.h"
#include "base/messages.h"
#include "base/redirect.h"
#include "base/system.h"

/* The build lists what the files of counted calls define, as COUNTED(name). */
#define COUNTED(name) extern HIDDEN const char counted_##name[] __asm__(#name);
#include "counted_calls.inc"
#undef COUNTED

static const struct counted_call {
    const char *name;
    const void *function;
} counted_calls[] = {
#define COUNTED(name) {#name, counted_##name},
#include "counted_calls.inc"
};

struct library {
    const struct dl_phdr_info *module;
    struct dynamic_section section;
};

typedef bool import_visitor(const struct library *library, const char *name, uintptr_t slot);

static bool visit_table(const struct library *library, struct relocations table,
                        import_visitor *visit) {
    const struct dynamic_section *section = &library->section;
    for (size_t index = 0; index < table.count; index++) {
        const ElfW(Rela) *relocation = &table.first[index];
        const ElfW(Sym) *symbol = &section->symbols[ELF64_R_SYM(relocation->r_info)];
        if (arch_is_import_relocation(ELF64_R_TYPE(relocation->r_info)) &&
            symbol->st_shndx == SHN_UNDEF &&
            visit(library, section->names + symbol->st_name, section->bias + relocation->r_offset))
            return true;
    }
    return false;
}

/* Visits the slots through which the library calls other modules, until `visit` returns true. */
static bool visit_imports(const struct library *library, import_visitor *visit) {
    return visit_table(library, library->section.calls, visit) ||
           visit_table(library, library->section.data, visit);
}

static bool is_registration(const struct library *library, const char *name, uintptr_t slot) {
    (void)library, (void)slot;
    return !glibc.strcmp(name, "__memprof_register_module_v1") ||
           !glibc.strcmp(name, "__memprof_init");
}

static bool rebind(const struct library *library, const char *name, uintptr_t slot) {
    const struct counted_call *call = counted_calls;
    while (call < counted_calls + COUNT_OF(counted_calls) && glibc.strcmp(call->name, name))
        call++;
    if (call == counted_calls + COUNT_OF(counted_calls) || *(const void **)slot == call->function)
        return false;
    int error = redirect_slot(library->module, slot, call->function);
    if (error)
        message("a library's calls to libc will not be counted: %s", error_text(error));
    return error;
}

static int consider(struct dl_phdr_info *info, size_t size, void *is_first) {
    /* Each object file's constructor calls us, but there is work only after a load. */
    static unsigned long long seen_loads;
    (void)size;
    if (*(bool *)is_first && info->dlpi_adds == seen_loads)
        return 1;
    *(bool *)is_first = false;
    seen_loads = info->dlpi_adds;
    struct library library = {info, dynamic_section_of(info)};
    if (glibc.strstr(info->dlpi_name, "/libstdc++.so") ||
        glibc.strstr(info->dlpi_name, "/libc++.so") || visit_imports(&library, is_registration))
        visit_imports(&library, rebind);
    return 0;
}

void rebind_instrumented_libraries(void) {
    dl_iterate_phdr(consider, &(bool){true});
}
