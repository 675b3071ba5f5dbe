// Cuts a function into straight runs at its barriers, and sums each run's accesses per origin.
#pragma once

#include "base/accesses.h"
#include "base/origins.h"

#include <llvm/ADT/MapVector.h>

namespace memprof {

// The accesses that one straight run makes to one block.
struct Site {
    llvm::Instruction *position; // the count may be added just before this instruction
    llvm::Value *address;        // one of the addresses accessed
    llvm::Value *count;          // an i64, never zero
    bool opens_block;            // no barrier lies between the basic block's start and the run
    bool closes_block;           // nor between the run and the basic block's successors

    llvm::BasicBlock *block() const {
        return position->getParent();
    }
};

struct Runs {
    // Each origin's sites. Those of one basic block are in program order.
    llvm::MapVector<OriginId, std::vector<Site>> sites;
    llvm::DenseSet<const llvm::BasicBlock *> blocks_with_barrier;
    llvm::DenseSet<const llvm::Loop *> loops_with_barrier;
};

// `accesses` must follow `order`, and program order within a basic block.
Runs find_runs(llvm::ArrayRef<llvm::BasicBlock *> order, llvm::ArrayRef<Access> accesses,
               Origins &origins, const llvm::LoopInfo &loops);

} // namespace memprof
