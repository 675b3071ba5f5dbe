// Emits the code that adds to shadow counters.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace memprof {

// Adds `count` to the counter of `address`.
struct Bump {
    llvm::Instruction *position; // the bump goes just before this instruction...
    llvm::BasicBlock *edge_to;   // ...or, if this is set, on that terminator's edge to this block
    llvm::Value *address;
    llvm::Value *count;
    bool may_be_zero; // a zero count has no valid address
};

class ShadowWriter {
public:
    ShadowWriter(llvm::Module &module, bool is_atomic);

    // Splits edges and blocks as needed.
    void emit(llvm::MutableArrayRef<Bump> bumps) const;

    // One add, at the builder's position.
    void emit_add(llvm::IRBuilder<> &builder, llvm::Value *address, llvm::Value *count) const;

private:
    llvm::GlobalVariable *shadow_base;
    bool is_atomic;
};

} // namespace memprof
