// Checks that the sites stand for exactly the function's accesses.
#pragma once

#include "count/runs.h"

namespace memprof {

// Addresses with one origin have one base, and differ by no distance between two pointers.
void check_origins(llvm::ArrayRef<Access> accesses, Origins &origins);

// Each access is in one site, which comes before the next barrier and has an accessed address.
void check_runs(llvm::ArrayRef<llvm::BasicBlock *> order, llvm::ArrayRef<Access> accesses,
                Origins &origins, const Runs &runs);

// The site runs once in each iteration, and the loop meets no barrier and has one way out.
void check_counted_site(const Site &site, const llvm::Loop &loop);

} // namespace memprof
