/* The addresses that a profile gives to modules and frames. They are the real ones, except for an
 * unloaded module whose place another has taken: it is moved above any real address. */
#ifndef MEMPROF_DUMP_ADDRESS_LAYOUT_H
#define MEMPROF_DUMP_ADDRESS_LAYOUT_H

#include "unwind/frames.h"

struct placed_module {
    const struct module *module;
    uintptr_t bias;
    uint64_t flags; /* MEMPROF_RAW_MODULE_* */
};

struct address_layout {
    uint32_t module_count;
    struct placed_module *modules; /* by id; entry 0 has no module and no bias */
};

/* Covers every snapshot taken before it. Returns false if there is no memory. */
bool address_layout_make(struct address_layout *layout);
void address_layout_release(struct address_layout *layout);

static inline uintptr_t address_layout_of(const struct address_layout *layout, struct frame frame) {
    return layout->modules[frame.module_id].bias + frame.address;
}

#endif
