#include "count/shadow_writer.h"

#include "base/granules.h"

#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace memprof {

ShadowWriter::ShadowWriter(Module &module, bool is_atomic)
    : shadow_base(cast<GlobalVariable>(module.getOrInsertGlobal(
          "__memprof_shadow_memory_dynamic_address", Type::getInt64Ty(module.getContext())))),
      is_atomic(is_atomic) {
    // Code for an executable is linked with the runtime, and needs no GOT to reach it.
    if (module.getPICLevel() == PICLevel::NotPIC || module.getPIELevel() != PIELevel::Default)
        shadow_base->setDSOLocal(true);
}

// Gives each edge that has bumps a basic block of its own, and moves the bumps there.
static void split_edges(MutableArrayRef<Bump> bumps) {
    DenseMap<std::pair<Instruction *, BasicBlock *>, Instruction *> positions;
    for (Bump &bump : bumps) {
        if (!bump.edge_to)
            continue;
        Instruction *&position = positions[{bump.position, bump.edge_to}];
        if (!position) {
            BasicBlock *from = bump.position->getParent();
            position = SplitBlockPredecessors(bump.edge_to, {from}, ".memprof")->getTerminator();
        }
        bump.position = position;
    }
}

void ShadowWriter::emit(MutableArrayRef<Bump> bumps) const {
    split_edges(bumps);
    for (const Bump &bump : bumps) {
        if (auto *constant = dyn_cast<ConstantInt>(bump.count); constant && constant->isZero())
            continue;
        IRBuilder<> builder(bump.position);
        if (bump.may_be_zero)
            builder.SetInsertPoint(SplitBlockAndInsertIfThen(builder.CreateIsNotNull(bump.count),
                                                             bump.position, false));
        emit_add(builder, bump.address, bump.count);
    }
}

void ShadowWriter::emit_add(IRBuilder<> &builder, Value *address, Value *count) const {
    // Recompute a field's address here, or it would hold a register all the way from its access.
    auto *field = dyn_cast<GetElementPtrInst>(address);
    if (field && field->getParent() != builder.GetInsertBlock() && field->hasAllConstantIndices())
        address = builder.Insert(field->clone());

    // An invariant load can be repeated, so the base keeps a register only where one is free.
    LoadInst *base = builder.CreateLoad(builder.getPtrTy(), shadow_base, "memprof.shadow");
    base->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(builder.getContext(), {}));
    Type *word = builder.getInt64Ty();
    Value *counter = builder.CreateGEP(word, base, granule_of(builder, address));

    if (is_atomic) {
        builder.CreateAtomicRMW(AtomicRMWInst::Add, counter, count, Align(8),
                                AtomicOrdering::Monotonic);
        return;
    }
    // Volatile, because link-time optimisation still believes that malloc, free and read-only
    // functions leave the shadow alone.
    Value *before = builder.CreateLoad(word, counter, true);
    builder.CreateStore(builder.CreateAdd(before, count), counter, true);
}

} // namespace memprof
