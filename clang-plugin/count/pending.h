// Carries out a region: builds the registers that hold a pending count, and lists the bumps.
#pragma once

#include "count/regions.h"
#include "count/shadow_writer.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/ValueHandle.h>

namespace memprof {

// Adds instructions but no basic blocks, so that the planner's analyses stay valid.
void build_pending_counts(const RegionPlanner &planner, const llvm::DominatorTree &dominators,
                          const Region &region, llvm::ArrayRef<Site> sites,
                          std::vector<Bump> &bumps, std::vector<llvm::WeakVH> &sums);

// Most of the sums that build_pending_counts made add constants, and no later pass would fold
// them. Call this once the bumps are emitted.
void fold_constant_sums(llvm::ArrayRef<llvm::WeakVH> sums, const llvm::DataLayout &layout);

} // namespace memprof
