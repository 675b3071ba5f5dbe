#include "fields/field_checks.h"

#include "base/invariant.h"

#include <memprof/field_counters.h>

using namespace llvm;

namespace memprof {

void check_field_accesses(ArrayRef<Access> accesses, Origins &origins,
                          ArrayRef<const Access *> counted) {
    DenseMap<const Access *, unsigned> times;
    for (const Access *access : counted)
        times[access]++;
    for (const Access &access : accesses) {
        bool is_due = origins.may_be_heap(origins.of(access.address)) && !access.bytes.isZero();
        require(times.lookup(&access) == (is_due ? 1 : 0), *access.instruction->getFunction(),
                "an access is not counted by its offset exactly once");
    }
}

void check_field_group(const Access &first, const Instruction &position) {
    for (const Instruction *next = first.instruction; next != &position; next = next->getNextNode())
        require(!is_barrier(*next) && !next->isTerminator(), *position.getFunction(),
                "an access is counted by its offset only after its block may have been freed");
}

void check_field_additions(const Function &function,
                           ArrayRef<std::pair<int64_t, uint64_t>> additions, uint64_t count) {
    std::map<int64_t, uint64_t> by_plane;
    for (auto [index, amount] : additions) {
        int64_t from_first = index - int64_t{MEMPROF_FIELD_FIRST_PLANE} * MEMPROF_FIELD_INDEXES;
        require(from_first >= 0 && from_first % MEMPROF_FIELD_INDEXES < MEMPROF_FIELD_REACH_BYTES,
                function, "a field's counter is out of its lookup's reach");
        by_plane[MEMPROF_FIELD_FIRST_PLANE + from_first / MEMPROF_FIELD_INDEXES] += amount;
    }
    uint64_t total = by_plane[MEMPROF_FIELD_TOTAL_PLANE];
    for (int is_write : {0, 1}) {
        for (int width_log2 = 0; width_log2 < MEMPROF_FIELD_WIDTHS; width_log2++)
            total += by_plane[MEMPROF_FIELD_WIDTH_PLANE(width_log2, is_write)];
        require(by_plane[MEMPROF_FIELD_START_PLANE(is_write)] ==
                    by_plane[MEMPROF_FIELD_LAST_PLANE(is_write)],
                function, "a range is counted at only one of its ends");
    }
    require(total == count, function, "the counts by offset do not add up to the block's count");
}

} // namespace memprof
