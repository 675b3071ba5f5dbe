#include "instrument.h"

#include "field_counts.h"
#include "intrinsics.h"
#include "pending.h"
#include "trip_counts.h"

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
    std::vector<Bump> bumps;
    for (BasicBlock *block : order) {
        for (Instruction &instruction : *block) {
            if (Value *address = counted_address(instruction)) {
                accesses.push_back({&instruction, address, 1, !isa<StoreInst>(instruction),
                                    !isa<LoadInst>(instruction)});
            } else if (auto *range = dyn_cast<MemIntrinsic>(&instruction)) {
                add_range_accesses(*range, accesses);
                ranges.push_back(range);
            } else if (std::optional<Bump> bump = masked_access_bump(instruction)) {
                bumps.push_back(*bump);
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
    if (!function.hasOptNone())
        count_from_trip_counts(function, analyses, origins, runs);

    RegionPlanner planner(function, analyses, order, origins, runs);
    const auto &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
    std::vector<WeakVH> sums;
    for (const auto &[origin, sites] : runs.sites)
        build_pending_counts(planner, dominators, planner.plan(origin, sites), sites, bumps, sums);

    writer.emit(bumps);
    fold_constant_sums(sums, function.getDataLayout());
    if (fields)
        fields->emit();
    for (MemIntrinsic *range : ranges)
        lower_range(*range);
    forbid_new_library_calls(function);
    analyses.invalidate(function, PreservedAnalyses::none());
}

} // namespace memprof
