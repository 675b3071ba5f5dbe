// Replaces a site that runs in every iteration of a counted loop with one site after the loop.
// Where the trips cannot be counted, the site stays, but takes the first iteration's address.
#pragma once

#include "count/runs.h"

#include <llvm/IR/PassManager.h>

namespace memprof {

// Gives each loop without a barrier a preheader and, if it leaves only at its latch, an exit block
// of its own. This changes the control flow, so it comes before any other analysis. Dominators and
// loops are kept up to date.
void prepare_loops(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);

void count_from_trip_counts(llvm::Function &function, llvm::FunctionAnalysisManager &analyses,
                            const Origins &origins, Runs &runs);

} // namespace memprof
