#include "intercept/rebinding.h"

#include "base/libc.h"
#include "base/messages.h"
#include "base/pages.h"
#include "base/system.h"

#include <link.h>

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
    uintptr_t bias;
    const ElfW(Sym) * symbols;
    const char *names;
    struct {
        const ElfW(Rela) * first;
        size_t count;
    } tables[2];
    uintptr_t protected_start, protected_end; /* made read-only after relocation */
};

static void read_dynamic_section(struct library *library, const ElfW(Dyn) * entry) {
    for (; entry->d_tag != DT_NULL; entry++) {
        /* The loader adds the bias to these, unless the section is read-only. */
        uintptr_t address =
            entry->d_un.d_ptr + (entry->d_un.d_ptr < library->bias ? library->bias : 0);
        if (entry->d_tag == DT_SYMTAB)
            library->symbols = (const ElfW(Sym) *)address;
        else if (entry->d_tag == DT_STRTAB)
            library->names = (const char *)address;
        else if (entry->d_tag == DT_JMPREL || entry->d_tag == DT_RELA)
            library->tables[entry->d_tag == DT_RELA].first = (const ElfW(Rela) *)address;
        else if (entry->d_tag == DT_PLTRELSZ || entry->d_tag == DT_RELASZ)
            library->tables[entry->d_tag == DT_RELASZ].count =
                entry->d_un.d_val / sizeof(ElfW(Rela));
    }
}

static struct library describe(const struct dl_phdr_info *info) {
    struct library library = {.bias = info->dlpi_addr};
    for (const ElfW(Phdr) *header = info->dlpi_phdr; header < info->dlpi_phdr + info->dlpi_phnum;
         header++) {
        uintptr_t start = library.bias + header->p_vaddr;
        if (header->p_type == PT_DYNAMIC)
            read_dynamic_section(&library, (const ElfW(Dyn) *)start);
        if (header->p_type == PT_GNU_RELRO) {
            library.protected_start = align_down(start, page_bytes());
            library.protected_end = align_down(start + header->p_memsz, page_bytes());
        }
    }
    return library;
}

/* Visits the slots through which the library calls other modules, until `visit` returns true. */
static bool visit_imports(const struct library *library,
                          bool (*visit)(const struct library *library, const char *name,
                                        uintptr_t slot)) {
    for (size_t table = 0; library->symbols && library->names && table < COUNT_OF(library->tables);
         table++) {
        for (size_t index = 0; library->tables[table].first && index < library->tables[table].count;
             index++) {
            const ElfW(Rela) *relocation = &library->tables[table].first[index];
            const ElfW(Sym) *symbol = &library->symbols[ELF64_R_SYM(relocation->r_info)];
            if (arch_is_import_relocation(ELF64_R_TYPE(relocation->r_info)) &&
                symbol->st_shndx == SHN_UNDEF &&
                visit(library, library->names + symbol->st_name,
                      library->bias + relocation->r_offset))
                return true;
        }
    }
    return false;
}

static bool is_registration(const struct library *library, const char *name, uintptr_t slot) {
    (void)library, (void)slot;
    return !libc.strcmp(name, "__memprof_register_module_v1") ||
           !libc.strcmp(name, "__memprof_init");
}

static bool rebind(const struct library *library, const char *name, uintptr_t slot) {
    const struct counted_call *call = counted_calls;
    while (call < counted_calls + COUNT_OF(counted_calls) && libc.strcmp(call->name, name))
        call++;
    if (call == counted_calls + COUNT_OF(counted_calls) || *(const void **)slot == call->function)
        return false;
    bool is_protected = slot >= library->protected_start && slot < library->protected_end;
    uintptr_t page = align_down(slot, page_bytes());
    long error =
        is_protected ? -SYSTEM_CALL(mprotect, page, page_bytes(), PROT_READ | PROT_WRITE) : 0;
    if (error) {
        message("a library's calls to libc will not be counted: %s", error_text((int)error));
        return true;
    }
    __atomic_store_n((const void **)slot, call->function, __ATOMIC_RELAXED);
    if (is_protected)
        SYSTEM_CALL(mprotect, page, page_bytes(), PROT_READ);
    return false;
}

static int consider(struct dl_phdr_info *info, size_t size, void *is_first) {
    /* Each object file's constructor calls us, but there is work only after a load. */
    static unsigned long long seen_loads;
    (void)size;
    if (*(bool *)is_first && info->dlpi_adds == seen_loads)
        return 1;
    *(bool *)is_first = false;
    seen_loads = info->dlpi_adds;
    struct library library = describe(info);
    if (libc.strstr(info->dlpi_name, "/libstdc++.so") ||
        libc.strstr(info->dlpi_name, "/libc++.so") || visit_imports(&library, is_registration))
        visit_imports(&library, rebind);
    return 0;
}

void rebind_instrumented_libraries(void) {
    dl_iterate_phdr(consider, &(bool){true});
}
