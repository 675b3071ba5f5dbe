#include "counters/early_shadow.h"

#include "base/system.h"
#include "counters/shadow.h"

#include <sys/mman.h>

static void *lent;

static size_t lent_bytes(void) {
    return shadow_counter_count((size_t)1 << arch_address_bits()) * sizeof(uint64_t);
}

void early_shadow_lend(void) {
    if (__memprof_shadow_memory_dynamic_address)
        return;
    long start = SYSTEM_CALL(mmap, NULL, lent_bytes(), PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1);
    if (start < 0)
        return;
    SYSTEM_CALL(madvise, start, lent_bytes(), MADV_DONTDUMP);
    __memprof_shadow_memory_dynamic_address = lent = (void *)start;
}

bool early_shadow_is_in_use(void) {
    return lent && __memprof_shadow_memory_dynamic_address == lent;
}

void early_shadow_take_back(void) {
    if (!lent || early_shadow_is_in_use())
        return;
    SYSTEM_CALL(munmap, lent, lent_bytes());
    lent = NULL;
}
