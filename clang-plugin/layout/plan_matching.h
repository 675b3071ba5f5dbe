// Finds a plan's sites among a function's calls, although the function may have been edited.
//
// Edits move calls but seldom reorder them, and move neighbours by the same number of lines. So
// this is an alignment of two sequences: each site pays for a callee or a column that differs, and
// for a shift that differs from that of the site before it.
#pragma once

#include "layout/plan.h"

#include <llvm/IR/InstrTypes.h>

namespace memprof {

// For each site, its calls; none if it is gone, or if two places fit it equally well. A macro can
// put several calls in one place.
std::vector<llvm::SmallVector<llvm::CallBase *, 1>>
match_sites(llvm::Function &function, llvm::ArrayRef<const PlanSite *> sites);

} // namespace memprof
