// print_frames BINARY [DEBUG_DIRECTORY] <ADDRESSES
// Prints the frames that DWARF gives each address, one address to a line, as llvm_frames.jq does.
#include "symbols/debug_info.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void print_frame(const struct source_frame *frame) {
    struct source_path path = frame->file;
    printf(" | %s:%u %s%s%s:%u:%u", frame->symbol ? frame->symbol : "", frame->first_line,
           path.directory ? path.directory : "", path.directory ? "/" : "",
           path.name ? path.name : "", frame->line, frame->column);
}

int main(int count, char **words) {
    const char *problem;
    struct elf_file *binary = elf_file_open(words[1], &problem);
    if (!binary)
        fail("cannot read %s: %s", words[1], problem);
    struct search_paths paths = {0};
    words_add(&paths.binaries, words[1]);
    if (count > 2)
        words_add(&paths.debug_directories, words[2]);
    struct module_files module = locate_module(&paths, binary->path, binary->build_id);
    if (!module_files_with_dwarf(&module))
        fail("%s has no DWARF", words[1]);
    struct debug_info *info = debug_info_open(&module, &paths);

    source_frames frames = {0};
    for (char line[32]; fgets(line, sizeof line, stdin);) {
        uint64_t address = strtoull(line, NULL, 16);
        frames.count = 0;
        debug_info_find(info, address, &frames);
        printf("0x%" PRIx64, address);
        for (size_t index = 0; index < frames.count; index++)
            print_frame(&frames.items[index]);
        putchar('\n');
    }
    if (debug_info_problems(info, &problem) > 0)
        warn_user("%s", problem);
    free(frames.items);
    debug_info_close(info);
    module_files_close(&module);
    elf_file_close(binary);
    free((void *)paths.debug_directories.items);
    free((void *)paths.binaries.items);
}
