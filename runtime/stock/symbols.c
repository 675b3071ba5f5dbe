/* Stock's functions that describe an address, in the format that the caller gives. */
#include "base/libc.h"
#include "base/output.h"
#include "dump/dump.h"
#include "dump/symbolizer.h"
#include "process/entrance.h"
#include "unwind/frames.h"

struct request {
    uintptr_t address;
    const char *format;
    struct output output;
    const char *module; /* NULL if the address is in none */
    uintptr_t offset;
};

struct place {
    const char *file;
    int file_bytes;
    const char *line; /* these two end at a colon, or with the string */
    const char *column;
};

static void find_module(struct request *request) {
    struct dl_find_object object;
    if (_dl_find_object((void *)request->address, &object) != 0)
        return;
    const struct link_map *map = object.dlfo_link_map;
    request->module = *map->l_name || !modules_count() ? map->l_name : modules_get(1)->path;
    request->offset = request->address - map->l_addr;
}

/* From FILE:LINE:COLUMN. */
static struct place split_location(const char *location) {
    const char *column = location ? glibc.strrchr(location, ':') : NULL;
    const char *line = column ? glibc.memrchr(location, ':', (size_t)(column - location)) : NULL;
    return line ? (struct place){location, (int)(line - location), line + 1, column + 1}
                : (struct place){"<null>", sizeof "<null>" - 1, "0", "0"};
}

static void write_field(struct request *request, char letter, struct symbol symbol) {
    struct output *output = &request->output;
    struct place place = split_location(symbol.location);
    const char *module = request->module ? request->module : "<null>";
    const char *slash = glibc.strrchr(module, '/');
    if (letter == 'p')
        output_format(output, "0x%012zx", request->address);
    else if (letter == 'n')
        output_format(output, "0");
    else if (letter == 'm')
        output_format(output, "%s", module);
    else if (letter == 'o')
        output_format(output, "0x%zx", request->offset);
    else if (letter == 'f' || letter == 'g')
        output_format(output, "%s", symbol.function ? symbol.function : "<null>");
    else if (letter == 'F')
        output_format(output, "%s%s", symbol.function ? "in " : "",
                      symbol.function ? symbol.function : "");
    else if (letter == 's')
        output_format(output, "%.*s", place.file_bytes, place.file);
    else if (letter == 'l')
        output_bytes(output, place.line, glibc.strcspn(place.line, ":"));
    else if (letter == 'c')
        output_format(output, "%s", place.column);
    else if (letter == 'S' || (letter == 'L' && symbol.location))
        output_format(output, "%s", symbol.location ? symbol.location : place.file);
    else if (letter == 'L' || letter == 'M')
        output_format(output, "(%s+0x%zx)", letter == 'M' && slash ? slash + 1 : module,
                      request->offset);
    else
        output_format(output, letter == '%' ? "%c" : "%%%c", letter);
}

/* One string of the answer, with its terminator. */
static void write_symbol(struct request *request, struct symbol symbol) {
    const char *next =
        glibc.strcmp(request->format, "DEFAULT") ? request->format : "    #%n %p %F %L";
    for (; *next; next++) {
        if (*next == '%' && next[1])
            write_field(request, *++next, symbol);
        else
            output_bytes(&request->output, next, 1);
    }
    output_bytes(&request->output, "", 1);
}

static void write_functions(void *argument) {
    struct request *request = argument;
    uint32_t frame_id = frame_facts_id(frames_look_up(request->address + 1));
    struct symbols symbols;
    symbols_look_up(&symbols);
    const char *cursor = frame_id ? symbols_of_frame(&symbols, frame_id) : NULL;
    struct symbol symbol = {0};
    symbols_next(&cursor, &symbol);
    do
        write_symbol(request, symbol);
    while (symbols_next(&cursor, &symbol));
    symbols_release(&symbols);
}

INTERPOSE void __sanitizer_symbolize_pc(void *return_address, const char *format, char *text,
                                        size_t capacity_bytes) {
    if (capacity_bytes == 0)
        return;
    struct request request = {(uintptr_t)return_address - 1, format,
                              .output = output_to_string(text, capacity_bytes)};
    if (runtime_enter()) {
        find_module(&request);
        dump_run_exclusively(write_functions, &request);
        runtime_leave();
    }
}

INTERPOSE void __sanitizer_symbolize_global(void *address, const char *format, char *text,
                                            size_t capacity_bytes) {
    if (capacity_bytes == 0)
        return;
    struct request request = {(uintptr_t)address, format,
                              .output = output_to_string(text, capacity_bytes)};
    Dl_info found;
    if (dladdr(address, &found) && found.dli_sname)
        write_symbol(&request, (struct symbol){.function = found.dli_sname});
}

INTERPOSE int __sanitizer_get_module_and_offset_for_pc(void *address, char *path,
                                                       size_t capacity_bytes, void **offset) {
    struct request request = {.address = (uintptr_t)address};
    find_module(&request);
    if (request.module && path && capacity_bytes > 0) {
        request.output = output_to_string(path, capacity_bytes);
        output_format(&request.output, "%s", request.module);
    }
    if (request.module && offset)
        *offset = (void *)request.offset;
    return request.module != NULL;
}
