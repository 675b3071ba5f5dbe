#include "count/instrument.h"

#include "base/invariant.h"
#include "count/bump_checks.h"
#include "count/intrinsic_call.h"
#include "count/pending.h"
#include "count/ranges.h"
#include "count/site_checks.h"
#include "count/trip_counts.h"
#include "fields/field_counts.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>

using namespace llvm;

namespace memprof {

void instrument_function(Function &function, FunctionAnalysisManager &analyses,
                         const ShadowWriter &writer, bool counts_fields) {
    if (!function.hasOptNone())
        prepare_loops(function, analyses);
    ReversePostOrderTraversal<Function *> traversal(&function);
    std::vector<BasicBlock *> order(traversal.begin(), traversal.end());

    std::vector<Access> accesses;
    std::vector<MemIntrinsic *> ranges;
    std::vector<Lanes> all_lanes;
    for (BasicBlock *block : order) {
        for (Instruction &instruction : make_early_inc_range(*block)) {
            if (std::optional<Access> access = plain_access(instruction)) {
                accesses.push_back(*access);
            } else if (isa<MemTransferInst, MemSetInst>(instruction)) {
                ranges.push_back(cast<MemIntrinsic>(&instruction));
                add_range_accesses(*ranges.back(), accesses);
            } else if (auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction)) {
                add_intrinsic_accesses(*intrinsic, accesses, all_lanes);
            }
        }
    }

    std::vector<Value *> addresses;
    addresses.reserve(accesses.size());
    for (const Access &access : accesses)
        addresses.push_back(access.address);
    Origins origins(function.getDataLayout(), order, addresses);
    std::optional<FieldCounts> fields;
    if (counts_fields)
        fields.emplace(function, accesses, origins);
    Runs runs = find_runs(order, accesses, origins, analyses.getResult<LoopAnalysis>(function));
    if constexpr (is_checked_build) {
        check_origins(accesses, origins);
        check_runs(order, accesses, origins, runs);
    }
    if (!function.hasOptNone())
        count_from_trip_counts(function, analyses, origins, runs);

    RegionPlanner planner(function, analyses, order, origins, runs);
    const auto &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
    std::vector<Bump> bumps;
    std::vector<WeakVH> sums;
    std::optional<BumpChecker> checker;
    if constexpr (is_checked_build)
        checker.emplace(order);
    for (const auto &[origin, sites] : runs.sites) {
        [[maybe_unused]] size_t earlier_bumps = bumps.size(), earlier_sums = sums.size();
        build_pending_counts(planner, dominators, planner.plan(origin, sites), sites, bumps, sums);
        if constexpr (is_checked_build)
            checker->check(sites, ArrayRef(bumps).drop_front(earlier_bumps),
                           ArrayRef(sums).drop_front(earlier_sums));
    }

    writer.emit(bumps);
    fold_constant_sums(sums, function.getDataLayout());
    if (fields)
        fields->emit();
    for (const Lanes &lanes : reverse(all_lanes))
        count_lanes(lanes, writer, fields ? &*fields : nullptr);
    for (MemIntrinsic *range : ranges)
        lower_range(*range);
    forbid_new_library_calls(function);
    analyses.invalidate(function, PreservedAnalyses::none());
}

} // namespace memprof
