#include "base/redirect.h"

#include "base/system.h"

#include <sys/mman.h>
#include <unistd.h>

static uintptr_t page_start(uintptr_t address) {
    return align_down(address, (size_t)getpagesize());
}

/* What the loader has left the address with, or -1 if it is not the module's. */
static int protection_at(const struct dl_phdr_info *module, uintptr_t address) {
    int protection = -1;
    for (size_t index = 0; index < module->dlpi_phnum; index++) {
        const ElfW(Phdr) *header = &module->dlpi_phdr[index];
        uintptr_t start = module->dlpi_addr + header->p_vaddr;
        uintptr_t end = start + header->p_memsz;
        if (header->p_type == PT_GNU_RELRO && address >= page_start(start) &&
            address < page_start(end))
            return PROT_READ;
        if (header->p_type == PT_LOAD && address >= start && address < end)
            protection = PROT_READ | (header->p_flags & PF_W ? PROT_WRITE : 0) |
                         (header->p_flags & PF_X ? PROT_EXEC : 0);
    }
    return protection;
}

/* Code stays executable meanwhile, since a sandbox may not let it become so again. */
static int set_writable(const struct dl_phdr_info *module, uintptr_t start, uintptr_t end,
                        bool is_writable) {
    int protection = protection_at(module, start);
    if (protection & PROT_WRITE)
        return 0;
    return (int)-SYSTEM_CALL(mprotect, page_start(start), end - page_start(start),
                             protection | (is_writable ? PROT_WRITE : 0));
}

int redirect_slot(const struct dl_phdr_info *module, uintptr_t slot, const void *value) {
    int error = set_writable(module, slot, slot + sizeof value, true);
    if (error)
        return error;
    __atomic_store_n((const void **)slot, value, __ATOMIC_RELAXED);
    return set_writable(module, slot, slot + sizeof value, false);
}

struct change {
    const char *name;
    const void *replacement;
    const ElfW(Sym) * symbol;
    uintptr_t original;
};

struct job {
    const struct dynamic_section *library;
    enum redirect_own_calls own_calls;
    struct change *changes;
    size_t count;
    uintptr_t lowest_original, highest_original;
    int error;
};

static int change_symbols(const struct job *job, const struct dl_phdr_info *module) {
    uintptr_t start = UINTPTR_MAX, end = 0;
    for (size_t index = 0; index < job->count; index++) {
        start = min_u64(start, (uintptr_t)job->changes[index].symbol);
        end = max_u64(end, (uintptr_t)(job->changes[index].symbol + 1));
    }
    int error = set_writable(module, start, end, true);
    /* The loader adds the bias, and the sum wraps round. */
    for (size_t index = 0; !error && index < job->count; index++)
        ((ElfW(Sym) *)job->changes[index].symbol)->st_value =
            (uintptr_t)job->changes[index].replacement - module->dlpi_addr;
    return error ? error : set_writable(module, start, end, false);
}

static int change_slot(const struct job *job, const struct dl_phdr_info *module,
                       const struct dynamic_section *section, const ElfW(Rela) * relocation) {
    uint64_t type = ELF64_R_TYPE(relocation->r_info);
    uintptr_t slot = section->bias + relocation->r_offset;
    if (!ELF64_R_SYM(relocation->r_info) || slot % sizeof slot != 0)
        return 0;
    uintptr_t value = *(const uintptr_t *)slot;
    /* A call that is still unbound would otherwise find the replacement. */
    bool keeps_original = job->own_calls == REDIRECT_OTHERS_ONLY &&
                          section->symbols == job->library->symbols &&
                          arch_is_import_relocation(type);
    if (!keeps_original && (value < job->lowest_original || value > job->highest_original))
        return 0;
    for (const struct change *change = job->changes; change < job->changes + job->count; change++)
        if ((keeps_original || value == change->original) &&
            dynamic_section_is_for(section, relocation, change->name))
            return redirect_slot(module, slot,
                                 keeps_original ? (const void *)change->original
                                                : change->replacement);
    return 0;
}

static int change_module(struct dl_phdr_info *module, size_t size, void *argument) {
    (void)size;
    struct job *job = argument;
    struct dynamic_section section = dynamic_section_of(module);
    if (section.symbols == job->library->symbols)
        job->error = change_symbols(job, module);
    for (size_t index = 0; !job->error && index < section.data.count; index++)
        job->error = change_slot(job, module, &section, &section.data.first[index]);
    for (size_t index = 0; !job->error && index < section.calls.count; index++)
        job->error = change_slot(job, module, &section, &section.calls.first[index]);
    return job->error;
}

static const char *next_name(const char *name) {
    while (*name && *name++ != ' ') {
    }
    return name;
}

static void add_change(struct job *job, const char *name, const void *replacement) {
    const ElfW(Sym) *symbol = dynamic_section_find(job->library, name);
    if (!symbol || ELF64_ST_TYPE(symbol->st_info) != STT_FUNC)
        return;
    uintptr_t original = job->library->bias + symbol->st_value;
    job->changes[job->count++] = (struct change){name, replacement, symbol, original};
    job->lowest_original = min_u64(job->lowest_original, original);
    job->highest_original = max_u64(job->highest_original, original);
}

int redirect_functions(const struct dynamic_section *library, const struct redirection *table,
                       size_t count, enum redirect_own_calls own_calls) {
    size_t name_count = 0;
    for (size_t index = 0; index < count; index++)
        for (const char *name = table[index].name; *name; name = next_name(name))
            name_count++;
    struct change changes[name_count + 1];
    struct job job = {library, own_calls, changes, .lowest_original = UINTPTR_MAX};
    for (size_t index = 0; index < count; index++)
        for (const char *name = table[index].name; *name; name = next_name(name))
            add_change(&job, name, table[index].replacement);
    if (job.count > 0)
        dl_iterate_phdr(change_module, &job);
    return job.error;
}
