#include "analysis/stacks.h"

#include "profile/names.h"

bool frame_is_library(const struct profile *profile, uint32_t site, const struct frame *frame) {
    const char *symbol =
        profile_string(profile, profile_function(profile, frame->function)->symbol);
    const char *file = profile_string(profile, frame->file);
    if (profile->modules.items[profile->places.items[site].module].is_system)
        return true;
    /* A specialisation in std that the user wrote is in the user's file. */
    if (*file)
        return strstr(file, "/include/c++/") || strstr(file, "-linux-gnu/c++/");
    return name_is_in_cxx_library(symbol) || !strcmp(symbol, "_start");
}

void stack_expand(const struct profile *profile, uint32_t context, stack_entries *entries) {
    struct stack stack = profile_stack(profile, context);
    entries->count = 0;
    for (uint32_t depth = 0; depth < stack.site_count; depth++) {
        struct site site = profile_site(profile, stack.sites[depth]);
        for (uint32_t index = 0; index < site.frame_count; index++)
            PUSH(*entries, {.frame = &site.frames[index], .site = stack.sites[depth]});
    }
}

void stack_trim(const struct profile *profile, uint32_t context, stack_entries *entries) {
    stack_expand(profile, context, entries);
    struct stack_entry *all = entries->items;
    size_t end = 0;
    for (size_t index = 0; index < entries->count; index++) {
        all[index].is_library = frame_is_library(profile, all[index].site, all[index].frame);
        /* In a stripped program, only its place shows that a frame is _start. */
        bool is_start = index > 0 && index + 1 == entries->count && all[index - 1].is_library &&
                        profile_function(profile, all[index].frame->function)->is_nameless;
        if (!all[index].is_library && !is_start)
            end = index + 1;
    }
    if (end == 0)
        return;
    entries->count = 0;
    uint32_t folded_count = 0;
    for (size_t index = 0; index < end; index++) {
        if (all[index].is_library && all[index + 1].is_library) {
            folded_count++;
            continue;
        }
        all[entries->count] = all[index];
        all[entries->count++].folded_count = folded_count;
        folded_count = 0;
    }
}
