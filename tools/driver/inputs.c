#include "driver/inputs.h"

#include "base/memory.h"

#include <fcntl.h>
#include <gelf.h>
#include <sys/stat.h>
#include <unistd.h>

/* The first two are for counting, by our pass and by stock's. The others are for hints. */
static const char *const marks[] = {"__memprof_register_module_v1", "__memprof_init",
                                    "__memprof_layout_hint_v1", "__memprof_layout_swap_hint_v1"};
enum { COUNTING_MARK_COUNT = 2 };

static void note_mark(struct input_traits *traits, size_t mark) {
    traits->count_accesses |= mark < COUNTING_MARK_COUNT;
    traits->have_hints |= mark >= COUNTING_MARK_COUNT;
}

static void read_symbols(Elf *object, Elf_Scn *section, const GElf_Shdr *header,
                         struct input_traits *traits) {
    Elf_Data *symbols = elf_getdata(section, NULL);
    GElf_Sym symbol;
    for (int index = (int)header->sh_info; gelf_getsym(symbols, index, &symbol); index++) {
        const char *name = elf_strptr(object, header->sh_link, symbol.st_name);
        for (size_t mark = 0; name && mark < COUNT_OF(marks); mark++) {
            if (strcmp(name, marks[mark]) != 0)
                continue;
            note_mark(traits, mark);
            traits->have_allocator |=
                symbol.st_shndx != SHN_UNDEF &&
                (mark < COUNTING_MARK_COUNT || GELF_ST_BIND(symbol.st_info) == STB_GLOBAL);
        }
    }
}

static void read_object(Elf *object, struct input_traits *traits) {
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(object, section));)
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_SYMTAB)
            read_symbols(object, section, &header, traits);
    /* Bitcode, for LTO, holds its symbols' names as plain text. */
    size_t size_bytes = 0;
    const char *bytes = elf_kind(object) == ELF_K_NONE ? elf_rawfile(object, &size_bytes) : NULL;
    if (!bytes || size_bytes < 4 || memcmp(bytes, "BC\xc0\xde", 4) != 0)
        return;
    for (size_t mark = 0; mark < COUNT_OF(marks); mark++)
        if (memmem(bytes, size_bytes, marks[mark], strlen(marks[mark])))
            note_mark(traits, mark);
}

static void read_input(const char *path, struct input_traits *traits) {
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return;
    struct stat status;
    Elf *file = fstat(fd, &status) == 0 && S_ISREG(status.st_mode)
                    ? elf_begin(fd, ELF_C_READ_MMAP, NULL)
                    : NULL;
    if (elf_kind(file) == ELF_K_AR) {
        Elf_Cmd command = ELF_C_READ_MMAP;
        for (Elf *member; (member = elf_begin(fd, command, file)); elf_end(member)) {
            read_object(member, traits);
            command = elf_next(member);
        }
    } else if (file) {
        read_object(file, traits);
    }
    elf_end(file);
    close(fd);
}

/* A program may take nothing from an archive that was built with a flag. A library is often made of
 * nothing but archives, and all that it gets from us is a stub. */
static void read_inputs(const struct words *words, bool is_shared, struct input_traits *traits) {
    for (size_t index = 0; index < words->count; index++) {
        const char *word = words->items[index], *suffix = strrchr(word, '.');
        traits->have_allocator |= strstr(word, "clang_rt.memprof") || strstr(word, "memprof-stub");
        if (suffix && (index == 0 || strcmp(words->items[index - 1], "-o") != 0) &&
            (IS_ONE_OF(suffix, ".o", ".lo", ".os") || (is_shared && !strcmp(suffix, ".a"))))
            read_input(word, traits);
    }
}

struct input_traits inputs_examine(const struct request *request) {
    elf_version(EV_CURRENT);
    struct input_traits traits = {0};
    read_inputs(&request->options, request->is_shared, &traits);
    read_inputs(&request->operands, request->is_shared, &traits);
    return traits;
}
