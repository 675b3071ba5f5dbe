// Decides where an origin's count is *pending*: held in a register, to be added to the shadow
// later together with other sites' counts. A count never stays pending across a barrier.
#pragma once

#include "count/runs.h"

#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/IR/PassManager.h>

namespace memprof {

// One basic block's part in one origin's region.
struct RegionBlock {
    llvm::BasicBlock *block = nullptr;
    const Site *first_site = nullptr; // the site that opens the basic block
    const Site *last_site = nullptr;  // the site that closes it; may be the same one
    bool has_barrier = false;
    bool in_promoted_loop = false;
    bool pending_in = false;
    bool pending_out = false;
    // A pending count that may be zero has no address yet, and is flushed under a test.
    bool nonzero_in = false;
    bool nonzero_out = false;
    // How likely a count that is pending on entry is to meet another site.
    double join_chance = 0;
};

// Keyed by position in reverse post-order.
using Region = std::map<unsigned, RegionBlock>;

class RegionPlanner {
public:
    RegionPlanner(llvm::Function &function, llvm::FunctionAnalysisManager &analyses,
                  llvm::ArrayRef<llvm::BasicBlock *> order, const Origins &origins,
                  const Runs &runs);

    // Holds at least the basic blocks of all the sites.
    Region plan(OriginId origin, llvm::ArrayRef<Site> sites);

    // Null if the basic block is not in the region.
    const RegionBlock *find(const Region &region, const llvm::BasicBlock *block) const;

    // The basic block's key in any region.
    unsigned position_of(const llvm::BasicBlock *block) const {
        return rank.lookup(block);
    }

private:
    RegionBlock &add(Region &region, llvm::BasicBlock *block) const;
    void promote_loops(Region &region, OriginId origin, llvm::ArrayRef<Site> sites);
    bool is_worth_promoting(const llvm::Loop &loop, const Region &region);
    void explore(Region &region) const;
    bool can_enter_pending(const Region &region, const RegionBlock &state) const;
    bool is_entered_nonzero(const Region &region, const RegionBlock &state) const;
    double join_chance_after(const Region &region, const RegionBlock &state);
    double frequency(const llvm::BasicBlock *block);

    llvm::Function &function;
    llvm::FunctionAnalysisManager &analyses;
    const llvm::LoopInfo &loops;
    const Origins &origins;
    const Runs &runs;
    llvm::DenseMap<const llvm::BasicBlock *, unsigned> rank;       // position in reverse post-order
    llvm::DenseMap<const llvm::BasicBlock *, unsigned> promotions; // of the origins so far
    unsigned irreducible_edges = 0;
};

} // namespace memprof
