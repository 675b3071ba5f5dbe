#include "base/accesses.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace memprof {

bool is_counted_pointer(const Value *pointer) {
    return pointer->getType()->getPointerAddressSpace() == 0 && !pointer->isSwiftError() &&
           !isa<AllocaInst>(getUnderlyingObject(pointer));
}

std::optional<Access> plain_access(Instruction &instruction) {
    Value *address = getLoadStorePointerOperand(&instruction);
    if (auto *update = dyn_cast<AtomicRMWInst>(&instruction))
        address = update->getPointerOperand();
    else if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(&instruction))
        address = exchange->getPointerOperand();
    if (!address || !is_counted_pointer(address))
        return std::nullopt;
    bool is_load = isa<LoadInst>(instruction), is_store = isa<StoreInst>(instruction);
    Value *data = is_load ? &instruction : instruction.getOperand(is_store ? 0 : 1);
    return Access{&instruction, address, 1, Direction{!is_store, !is_load},
                  instruction.getDataLayout().getTypeStoreSize(data->getType())};
}

static bool is_harmless_call(const CallInst &call) {
    if (call.isMustTailCall() || call.isInlineAsm() || call.hasFnAttr(Attribute::ReturnsTwice))
        return false;
    if (isa<MemIntrinsic>(call) || isa<AssumeInst>(call))
        return true;
    if (const Function *callee = call.getCalledFunction())
        if (callee->getName().starts_with("llvm.coro."))
            return false;
    if (!call.willReturn() || !call.doesNotThrow())
        return false;
    // The optimiser sees malloc and free as touching only memory that it cannot reach.
    if (!isa<IntrinsicInst>(call) && call.hasFnAttr(Attribute::AllocKind))
        return false;
    return call.onlyReadsMemory() ||
           (call.hasFnAttr(Attribute::NoFree) && call.hasFnAttr(Attribute::NoSync));
}

bool is_barrier(const Instruction &instruction) {
    if (instruction.isTerminator())
        return !isa<BranchInst>(instruction) && !isa<SwitchInst>(instruction);
    // Older code publishes blocks through volatile flags. A volatile local publishes nothing.
    if (instruction.isVolatile()) {
        const Value *address = getLoadStorePointerOperand(&instruction);
        if (!address || !isa<AllocaInst>(getUnderlyingObject(address)))
            return true;
    }
    if (const auto *call = dyn_cast<CallInst>(&instruction))
        return !is_harmless_call(*call);
    return instruction.isAtomic();
}

} // namespace memprof
