// Tells which addresses lie in the same heap block.
//
// An address is a sum of terms. Those that only move within an object are dropped: constants,
// loop counters, small values and array indexes. What remains is the address's *origin*: the base
// pointer, and every offset that could be the distance between two blocks. Two addresses with one
// origin, both really accessed, lie in one block.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/Operator.h>

#include <map>
#include <optional>
#include <vector>

namespace memprof {

// Equal ids mean equal origins.
using OriginId = unsigned;

class Origins {
public:
    // Analyses `addresses`. `order` holds the reachable blocks in reverse post-order.
    Origins(const llvm::DataLayout &layout, llvm::ArrayRef<llvm::BasicBlock *> order,
            llvm::ArrayRef<llvm::Value *> addresses);

    OriginId of(llvm::Value *address);

    // False for stack slots, globals and thread-local variables.
    bool may_be_heap(OriginId origin) const;

    // Whether the origin names the same block in every iteration of the loop.
    bool is_invariant(OriginId origin, const llvm::Loop &loop) const;

private:
    // A value times a constant. The null value stands for the base of any object outside the heap.
    using Term = std::pair<llvm::Value *, int64_t>;
    using Sum = llvm::SmallVector<Term, 2>;

    void collect_slice(llvm::ArrayRef<llvm::Value *> addresses);
    bool solve_once(llvm::ArrayRef<llvm::BasicBlock *> order);
    OriginId evaluate(llvm::Instruction &instruction);
    std::optional<OriginId> common_origin(llvm::ArrayRef<llvm::Value *> values);
    OriginId evaluate_address(llvm::GEPOperator &address);
    OriginId evaluate_integer(llvm::Instruction &instruction);
    bool stays_in_object(Term term, bool is_byte_offset, OriginId base);
    bool is_small(Term term);
    bool may_be_distance(llvm::Value *value);

    OriginId intern(Sum sum);
    OriginId opaque(llvm::Value *value);

    const llvm::DataLayout &layout;
    std::vector<Sum> sums;
    std::map<Sum, OriginId> ids;
    llvm::DenseSet<llvm::Instruction *> slice; // what the addresses are computed from
    llvm::DenseMap<llvm::Value *, OriginId> known;
    llvm::DenseSet<llvm::Value *> opaque_phis;
    llvm::DenseMap<llvm::Value *, unsigned> magnitude_bits;
    llvm::DenseMap<llvm::Value *, bool> distances;
};

} // namespace memprof
