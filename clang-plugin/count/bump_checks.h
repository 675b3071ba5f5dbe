// Checks the code that was built for one origin. It reads the instructions, and not the region that
// they were planned from.
#pragma once

#include "count/runs.h"
#include "count/shadow_writer.h"

#include <llvm/IR/ValueHandle.h>

namespace memprof {

class BumpChecker {
public:
    // `order` holds the reachable basic blocks in reverse post-order.
    explicit BumpChecker(llvm::ArrayRef<llvm::BasicBlock *> order);

    // On every path the bumps add exactly what the sites count, and do so before the next barrier.
    // A bump that has no test for zero has an accessed address. `sums` are this origin's.
    void check(llvm::ArrayRef<Site> sites, llvm::ArrayRef<Bump> bumps,
               llvm::ArrayRef<llvm::WeakVH> sums) const;

private:
    class Ledger;

    llvm::ArrayRef<llvm::BasicBlock *> order;
    llvm::DenseMap<const llvm::BasicBlock *, unsigned> rank;      // position in `order`
    std::vector<std::vector<const llvm::Instruction *>> barriers; // by rank
};

} // namespace memprof
