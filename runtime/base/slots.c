/* Chunk N holds the slots from 2^N on, so there is no slot 0. */
#include "base/slots.h"

#include "base/pages.h"

#include <sys/mman.h>

static size_t claim_number(struct slots *slots) {
    for (size_t word = 0; word < COUNT_OF(slots->taken_bits); word++) {
        uint64_t bits = LOAD_RELAXED(&slots->taken_bits[word]);
        while (~(bits | (word == 0))) {
            unsigned bit = (unsigned)__builtin_ctzll(~(bits | (word == 0)));
            if (atomic_compare_exchange_weak(&slots->taken_bits[word], &bits, bits | 1ull << bit))
                return word * 64 + bit;
        }
    }
    return 0;
}

static void release_number(struct slots *slots, size_t number) {
    slots->taken_bits[number / 64] &= ~(1ull << number % 64);
}

void *slots_take(struct slots *slots, size_t slot_bytes) {
    slot_bytes = align_up(slot_bytes, page_bytes());
    size_t number = claim_number(slots);
    if (!number)
        return NULL;
    unsigned chunk = floor_log2(number);
    if (!slots->chunks[chunk]) {
        char *fresh = pages_map(slot_bytes << chunk);
        if (fresh)
            pages_advise(fresh, slot_bytes << chunk, MADV_NOHUGEPAGE);
        if (!atomic_compare_exchange_strong(&slots->chunks[chunk], &(char *){NULL}, fresh))
            pages_unmap(fresh, slot_bytes << chunk);
    }
    if (slots->chunks[chunk])
        return slots->chunks[chunk] + (number - ((size_t)1 << chunk)) * slot_bytes;
    release_number(slots, number);
    return NULL;
}

void slots_give(struct slots *slots, void *slot, size_t slot_bytes) {
    slot_bytes = align_up(slot_bytes, page_bytes());
    for (unsigned chunk = 0; slot && chunk < SLOTS_CHUNK_COUNT; chunk++) {
        size_t offset = (uintptr_t)slot - (uintptr_t)slots->chunks[chunk];
        if (slots->chunks[chunk] && offset < slot_bytes << chunk) {
            pages_zero(slot, slot_bytes);
            release_number(slots, ((size_t)1 << chunk) + offset / slot_bytes);
            return;
        }
    }
}
