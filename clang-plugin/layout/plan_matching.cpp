#include "layout/plan_matching.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <climits>
#include <map>

using namespace llvm;

namespace memprof {
namespace {

constexpr unsigned impossible = 1u << 24;
constexpr unsigned cost_of_no_match = 100;
constexpr unsigned cost_of_new_shift = 10; // and 1 for each line, up to the next
constexpr unsigned most_cost_of_lines = 30;
constexpr int most_shift = 100; // lines
constexpr unsigned cost_of_column = 15;
constexpr unsigned cost_of_guessed_callee = 50;
// These bound the work on a generated function. With too many candidates, sites may move less far,
// and in the end not at all.
constexpr size_t most_comparisons = 1 << 20;
constexpr size_t most_pairs = 1 << 15;
constexpr size_t most_pairs_skipped = 1 << 11;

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
        int reach = most_shift;
        while (reach > 0 && !find_pairs(sites, reach))
            reach /= 4;
        if (reach == 0)
            find_unmoved_pairs(sites);
        for (size_t index = 0; index < pairs.size(); index++)
            pairs[index].before = best_path(index, false);
        for (size_t index = pairs.size(); index-- > 0;)
            pairs[index].after = best_path(index, true);
    }

    // For each group, the calls that it has in every best alignment, or null.
    std::vector<const CallGroup *> matches() const {
        unsigned best = cost_of_skipping(groups.size());
        for (const Pair &pair : pairs)
            best = std::min(best, pair.total());
        auto best_pairs =
            make_filter_range(pairs, [&](const Pair &pair) { return pair.total() == best; });
        std::vector<unsigned> of_group(groups.size()), of_call(calls.size());
        for (const Pair &pair : best_pairs) {
            of_group[pair.group]++;
            of_call[pair.call]++;
        }
        std::vector<const CallGroup *> found(groups.size());
        for (const Pair &pair : best_pairs)
            if (of_group[pair.group] == 1 && of_call[pair.call] == 1)
                found[pair.group] = &calls[pair.call];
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

    size_t first_call_from(Position position) const {
        return static_cast<size_t>(
            partition_point(calls, [&](const CallGroup &call) { return call.first < position; }) -
            calls.begin());
    }

    // Pairs each group with the calls within `reach` lines, and returns false if that is too many.
    bool find_pairs(ArrayRef<const PlanSite *> sites, int reach) {
        pairs.clear();
        size_t comparisons = 0;
        for (size_t group = 0; group < groups.size(); group++) {
            int line = std::clamp(groups[group].first.line_offset, INT_MIN / 2, INT_MAX / 2);
            size_t end = first_call_from({line + reach + 1, 0});
            for (size_t call = first_call_from({line - reach, 0}); call < end; call++) {
                consider(sites, group, call);
                if (++comparisons > most_comparisons || pairs.size() > most_pairs)
                    return false;
            }
        }
        return true;
    }

    void find_unmoved_pairs(ArrayRef<const PlanSite *> sites) {
        pairs.clear();
        for (size_t group = 0; group < groups.size(); group++) {
            size_t call = first_call_from(groups[group].first);
            if (call < calls.size() && !(groups[group].first < calls[call].first))
                consider(sites, group, call);
        }
    }

    void consider(ArrayRef<const PlanSite *> sites, size_t group, size_t call) {
        unsigned cost = impossible;
        for (size_t site : groups[group].second)
            for (const CallBase *candidate : calls[call].second)
                cost = std::min(cost, callee_cost(*candidate, sites[site]->callee));
        Position planned = groups[group].first, found = calls[call].first;
        int shift = found.line_offset - planned.line_offset;
        bool has_moved_sideways = planned.column != found.column;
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
        ArrayRef<Pair> all(pairs);
        for (const Pair &other : looks_ahead
                                     ? all.drop_front(index + 1).take_front(most_pairs_skipped)
                                     : all.take_front(index).take_back(most_pairs_skipped)) {
            const Pair &first = looks_ahead ? pair : other, &second = looks_ahead ? other : pair;
            if (first.group < second.group && first.call < second.call)
                best = std::min(best, (looks_ahead ? other.after : other.before) + other.cost +
                                          cost_of_skipping(second.group - first.group - 1) +
                                          cost_of_shift(first.shift, second.shift));
        }
        return best;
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

    std::vector<const CallGroup *> aligned = Alignment(sites, groups, calls).matches();
    for (size_t group = 0; group < groups.size(); group++) {
        const CallGroup *found = aligned[group];
        if (!found)
            continue;
        for (size_t site : groups[group].second) {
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
