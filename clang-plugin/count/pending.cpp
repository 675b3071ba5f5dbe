#include "count/pending.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

using namespace llvm;

namespace memprof {

namespace {
// One origin's pending count, and an accessed address to add it at, as two SSA variables.
class PendingBuilder {
public:
    PendingBuilder(const RegionPlanner &planner, const DominatorTree &dominators,
                   const Region &region, const Site &any_site)
        : planner(planner), dominators(dominators), region(region),
          count_type(any_site.count->getType()), address_type(any_site.address->getType()) {
        count.Initialize(count_type, "memprof.count");
        address.Initialize(address_type, "memprof.address");
    }

    void build(ArrayRef<Site> sites, std::vector<Bump> &bumps, std::vector<WeakVH> &all_sums) {
        for (const auto &[position, state] : region)
            define(state);
        for (const auto &[block, sum] : sums) {
            sum->setOperand(0, count.GetValueInMiddleOfBlock(block));
            all_sums.emplace_back(sum);
        }

        for (const Site &site : sites) {
            const RegionBlock &state = *planner.find(region, site.block());
            if (&site != state.last_site || !state.pending_out)
                bumps.push_back({site.position, nullptr, site.address, total(state, site), false});
        }
        for (const auto &[position, state] : region)
            flush_leftovers(state, bumps);
    }

private:
    // Says what the two variables hold at the end of the block, and of blocks that enter it.
    void define(const RegionBlock &state) {
        if (state.pending_in) {
            for (BasicBlock *previous : predecessors(state.block)) {
                const RegionBlock *before = planner.find(region, previous);
                if (before && before->pending_out)
                    continue;
                count.AddAvailableValue(previous, Constant::getNullValue(count_type));
                address.AddAvailableValue(previous, unused_address(previous));
            }
            if (const Site *site = state.first_site)
                sums[state.block] =
                    BinaryOperator::CreateAdd(PoisonValue::get(count_type), site->count,
                                              "memprof.count", site->position->getIterator());
        }
        if (state.pending_out && state.last_site) {
            count.AddAvailableValue(state.block, total(state, *state.last_site));
            if (supplies_address(state))
                address.AddAvailableValue(state.block, state.last_site->address);
        }
    }

    static bool supplies_address(const RegionBlock &state) {
        return state.pending_out && state.last_site && (state.has_barrier || !state.nonzero_in);
    }

    // Any address will do beside a count of zero. The one that the next site will supply, if it is
    // known already, makes the variable a constant.
    Value *unused_address(BasicBlock *from) const {
        for (auto next = region.upper_bound(planner.position_of(from)); next != region.end();
             ++next)
            if (supplies_address(next->second)) {
                Value *supplied = next->second.last_site->address;
                if (dominators.dominates(supplied, from->getTerminator()))
                    return supplied;
                break;
            }
        return Constant::getNullValue(address_type);
    }

    // The site's count, with whatever was pending before it.
    Value *total(const RegionBlock &state, const Site &site) const {
        return state.pending_in && &site == state.first_site ? sums.lookup(state.block)
                                                             : site.count;
    }

    // Flushes a count that leaves the region without having met a site.
    void flush_leftovers(const RegionBlock &state, std::vector<Bump> &bumps) {
        BasicBlock *block = state.block;
        if (state.pending_in && !state.first_site && (state.has_barrier || !state.pending_out))
            bumps.push_back({&*block->getFirstInsertionPt(), nullptr,
                             address.GetValueInMiddleOfBlock(block),
                             count.GetValueInMiddleOfBlock(block), !state.nonzero_in});
        if (!state.pending_out)
            return;
        SmallPtrSet<BasicBlock *, 4> seen;
        for (BasicBlock *next : successors(block)) {
            const RegionBlock *after = planner.find(region, next);
            if ((!after || !after->pending_in) && seen.insert(next).second)
                bumps.push_back({block->getTerminator(), next, address.GetValueAtEndOfBlock(block),
                                 count.GetValueAtEndOfBlock(block), !state.nonzero_out});
        }
    }

    const RegionPlanner &planner;
    const DominatorTree &dominators;
    const Region &region;
    Type *count_type;
    Type *address_type;
    SSAUpdater count;
    SSAUpdater address;
    MapVector<BasicBlock *, Instruction *> sums; // pending count plus the first site's
};
} // namespace

void build_pending_counts(const RegionPlanner &planner, const DominatorTree &dominators,
                          const Region &region, ArrayRef<Site> sites, std::vector<Bump> &bumps,
                          std::vector<WeakVH> &sums) {
    if (!sites.empty())
        PendingBuilder(planner, dominators, region, sites.front()).build(sites, bumps, sums);
}

void fold_constant_sums(ArrayRef<WeakVH> sums, const DataLayout &layout) {
    std::vector<WeakVH> work(sums.rbegin(), sums.rend());
    while (!work.empty()) {
        auto *sum = cast_or_null<Instruction>(work.back());
        work.pop_back();
        Constant *value = sum ? ConstantFoldInstruction(sum, layout) : nullptr;
        if (!value)
            continue;
        for (User *user : sum->users())
            if (isa<PHINode>(user))
                work.emplace_back(user);
        sum->replaceAllUsesWith(value);
        sum->eraseFromParent();
    }
}

} // namespace memprof
