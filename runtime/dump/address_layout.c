#include "dump/address_layout.h"

#include "base/pages.h"

#include <memprof/raw_format.h>

#define FIRST_UNREAL_ADDRESS ((uintptr_t)1 << 56)
#define UNREAL_SPACING ((uintptr_t)1 << 40)

static size_t modules_bytes(const struct address_layout *layout) {
    return (layout->module_count + 1) * sizeof *layout->modules;
}

static struct address_range placed_range(const struct placed_module *placed) {
    struct address_range code = module_code_range(placed->module);
    return (struct address_range){placed->bias + code.start, placed->bias + code.end};
}

static bool overlaps_another(const struct address_layout *layout, uint32_t id) {
    struct address_range range = placed_range(&layout->modules[id]);
    for (uint32_t other_id = 1; other_id <= layout->module_count; other_id++) {
        struct address_range other = placed_range(&layout->modules[other_id]);
        if (other_id != id && range.start <= other.end && other.start <= range.end)
            return true;
    }
    /* Code that a JIT made there must not be taken for the module's either. */
    for (uint32_t frame_id = 1; frame_id <= frames_count(); frame_id++) {
        struct frame frame = frames_get(frame_id);
        if (!frame.module_id && frame.address >= range.start && frame.address <= range.end)
            return true;
    }
    return false;
}

bool address_layout_make(struct address_layout *layout) {
    frames_visit_locks(lock_visit_acquire);
    layout->module_count = modules_count();
    layout->modules = pages_map(modules_bytes(layout));
    for (uint32_t id = 1; layout->modules && id <= layout->module_count; id++) {
        const struct module *module = modules_get(id);
        layout->modules[id] = (struct placed_module){
            module, module->bias, module->load_count ? 0 : MEMPROF_RAW_MODULE_UNLOADED};
    }
    frames_visit_locks(lock_visit_release_if_mine);

    for (uint32_t id = 1; layout->modules && id <= layout->module_count; id++) {
        struct placed_module *placed = &layout->modules[id];
        if ((placed->flags & MEMPROF_RAW_MODULE_UNLOADED) && overlaps_another(layout, id)) {
            placed->bias = FIRST_UNREAL_ADDRESS + id * UNREAL_SPACING;
            placed->flags |= MEMPROF_RAW_MODULE_MOVED;
        }
    }
    return layout->modules;
}

void address_layout_release(struct address_layout *layout) {
    pages_unmap(layout->modules, modules_bytes(layout));
    layout->modules = NULL;
}
