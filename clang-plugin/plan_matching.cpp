#include "plan_matching.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <map>

using namespace llvm;

namespace memprof {
namespace {

constexpr unsigned impossible = 1u << 24;
constexpr unsigned cost_of_no_match = 100;
constexpr unsigned cost_of_new_shift = 10; // and 1 for each line, up to the next
constexpr unsigned most_cost_of_lines = 30;
constexpr int most_shift = 100; // lines; also bounds the work on a generated function
constexpr unsigned cost_of_column = 15;
constexpr unsigned cost_of_guessed_callee = 50;

bool is_allocator(StringRef name) {
    return name.starts_with("_Znwm") || name.starts_with("_Znam") ||
           is_contained({"malloc", "calloc", "realloc", "reallocarray", "aligned_alloc",
                         "posix_memalign", "memalign", "valloc", "pvalloc", "strdup", "strndup",
                         "__strdup"},
                        name);
}

// Clang may call one variant of a constructor (C1, C2) or destructor, and emit it under the other.
bool is_same_function(StringRef called, StringRef planned) {
    auto [ours, theirs] =
        std::mismatch(called.begin(), called.end(), planned.begin(), planned.end());
    if (called.size() != planned.size() || ours == called.end())
        return called == planned;
    return called.starts_with("_Z") && ours > called.begin() + 1 &&
           StringRef("CDI").contains(ours[-1]) && StringRef("12").contains(*ours) &&
           StringRef("12").contains(*theirs) && std::equal(ours + 1, called.end(), theirs + 1);
}

unsigned callee_cost(const CallBase &call, StringRef planned) {
    const auto *callee = dyn_cast<GlobalValue>(call.getCalledOperand()->stripPointerCasts());
    if (!callee)
        return cost_of_guessed_callee;
    StringRef name = GlobalValue::dropLLVMManglingEscape(callee->getName());
    bool is_in_library = planned.front() == MEMPROF_PLAN_LIBRARY_MARK;
    if (planned == MEMPROF_PLAN_ALLOCATOR
            ? is_allocator(name)
            : is_same_function(name, planned.drop_front(is_in_library)))
        return 0;
    return is_in_library && callee->isDeclarationForLinker() ? cost_of_guessed_callee : impossible;
}

// The plan's sites, and the function's calls, in one place.
using SiteGroup = std::pair<Position, SmallVector<size_t, 1>>;
using CallGroup = std::pair<Position, SmallVector<CallBase *, 1>>;

std::vector<CallGroup> find_calls(Function &function) {
    std::map<Position, SmallVector<CallBase *, 1>> calls;
    for (Instruction &instruction : instructions(function)) {
        auto *call = dyn_cast<CallBase>(&instruction);
        const DILocation *location = instruction.getDebugLoc();
        if (call && location && location->getLine() > 0 && !isa<IntrinsicInst>(call) &&
            !call->isInlineAsm())
            calls[{static_cast<int>(location->getLine() - function.getSubprogram()->getLine()),
                   location->getColumn()}]
                .push_back(call);
    }
    return {calls.begin(), calls.end()};
}

class Alignment {
public:
    Alignment(ArrayRef<const PlanSite *> sites, ArrayRef<SiteGroup> groups,
              ArrayRef<CallGroup> calls)
        : groups(groups), calls(calls) {
        for (size_t group = 0; group < groups.size(); group++)
            for (size_t call = 0; call < calls.size(); call++)
                consider(sites, group, call);
        for (size_t index = 0; index < pairs.size(); index++)
            pairs[index].before = best_path(index, false);
        for (size_t index = pairs.size(); index-- > 0;)
            pairs[index].after = best_path(index, true);
    }

    // The calls that the group has in every best alignment.
    const CallGroup *match(size_t group) const {
        unsigned best = cost_of_skipping(groups.size());
        for (const Pair &pair : pairs)
            best = std::min(best, pair.total());
        const CallGroup *found = nullptr;
        for (const Pair &pair : pairs) {
            if (pair.total() != best || pair.group != group)
                continue;
            if (found || has_rival(pair, best))
                return nullptr;
            found = &calls[pair.call];
        }
        return found;
    }

private:
    struct Pair {
        size_t group, call;
        int shift;
        unsigned cost, before, after;
        unsigned total() const {
            return before + cost + after;
        }
    };

    static unsigned cost_of_skipping(size_t group_count) {
        return static_cast<unsigned>(group_count) * cost_of_no_match;
    }

    static unsigned cost_of_shift(int from, int to) {
        return from == to ? 0
                          : cost_of_new_shift +
                                std::min<unsigned>(static_cast<unsigned>(std::abs(to - from)),
                                                   most_cost_of_lines);
    }

    void consider(ArrayRef<const PlanSite *> sites, size_t group, size_t call) {
        unsigned cost = impossible;
        for (size_t site : groups[group].second)
            for (const CallBase *candidate : calls[call].second)
                cost = std::min(cost, callee_cost(*candidate, sites[site]->callee));
        Position planned = groups[group].first, found = calls[call].first;
        int shift = found.line_offset - planned.line_offset;
        bool has_moved_sideways = planned.column != found.column;
        if (std::abs(shift) > most_shift)
            return;
        // A guess needs the column, or the line, to vouch for it.
        if (cost < impossible && !(cost > 0 && has_moved_sideways && shift != 0))
            pairs.push_back(
                {group, call, shift, cost + (has_moved_sideways ? cost_of_column : 0), 0, 0});
    }

    // The least cost of all the groups on one side of a pair.
    unsigned best_path(size_t index, bool looks_ahead) const {
        const Pair &pair = pairs[index];
        unsigned best = looks_ahead ? cost_of_skipping(groups.size() - 1 - pair.group)
                                    : cost_of_skipping(pair.group) + cost_of_shift(0, pair.shift);
        for (const Pair &other :
             looks_ahead ? ArrayRef(pairs).drop_front(index) : ArrayRef(pairs).take_front(index)) {
            const Pair &first = looks_ahead ? pair : other, &second = looks_ahead ? other : pair;
            if (first.group < second.group && first.call < second.call)
                best = std::min(best, (looks_ahead ? other.after : other.before) + other.cost +
                                          cost_of_skipping(second.group - first.group - 1) +
                                          cost_of_shift(first.shift, second.shift));
        }
        return best;
    }

    bool has_rival(const Pair &pair, unsigned best) const {
        return any_of(pairs, [&](const Pair &other) {
            return other.call == pair.call && other.group != pair.group && other.total() == best;
        });
    }

    ArrayRef<SiteGroup> groups;
    ArrayRef<CallGroup> calls;
    std::vector<Pair> pairs; // by group, then by call
};

} // namespace

std::vector<SmallVector<CallBase *, 1>> match_sites(Function &function,
                                                    ArrayRef<const PlanSite *> sites) {
    std::vector<SmallVector<CallBase *, 1>> matches(sites.size());
    if (!function.getSubprogram())
        return matches;
    std::map<Position, SmallVector<size_t, 1>> by_position;
    for (size_t index = 0; index < sites.size(); index++)
        by_position[sites[index]->position].push_back(index);
    std::vector<SiteGroup> groups(by_position.begin(), by_position.end());
    std::vector<CallGroup> calls = find_calls(function);

    Alignment alignment(sites, groups, calls);
    for (size_t group = 0; group < groups.size(); group++) {
        const CallGroup *found = alignment.match(group);
        for (size_t site : found ? groups[group].second : SmallVector<size_t, 1>()) {
            unsigned best = impossible - 1;
            for (const CallBase *call : found->second)
                best = std::min(best, callee_cost(*call, sites[site]->callee));
            copy_if(found->second, std::back_inserter(matches[site]), [&](const CallBase *call) {
                return callee_cost(*call, sites[site]->callee) == best;
            });
        }
    }
    return matches;
}

} // namespace memprof
